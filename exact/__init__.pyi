from . import classifiers, graphs, measures, oracle, sampling
from .analysis.choice.choose import choose
from .analysis.coherence.comparisons import compare
from .analysis.coherence.penalties import penalties
from .analysis.coherence.thresholds import thresholds
from .analysis.counterexamples import counterexample
from .analysis.distributions.joints import joint
from .analysis.distributions.marginals import distribution
from .analysis.edges.power import edges
from .analysis.greedy import greedy
from .analysis.recovery.recover import recover
from .analysis.screening.screen import screen
from .analysis.selection.oversearch import oversearch
from .analysis.selection.select import select
from .analysis.strengths.prove import prove
from .engine.helman import patterns
from .errors import BudgetError, Caution, ExactError, InputError
from .formats.dags import read_cpdag, read_dag
from .formats.writing import write_graph
from .grids import sweep
from .models import Model
from .networks.fitting import fit
from .networks.network import Network
from .networks.reading import read_network, sample
from .oracle.checking.checker import check
from .oracle.learning.learn import learn
from .oracle.scoring import score
from .plots import plot
from .runtime.budget import limits
from .sampling.validation.rows import validate
from .values import bounds

__all__ = [
    "BudgetError",
    "Caution",
    "ExactError",
    "InputError",
    "Model",
    "Network",
    "bounds",
    "check",
    "choose",
    "classifiers",
    "compare",
    "counterexample",
    "distribution",
    "edges",
    "fit",
    "graphs",
    "greedy",
    "joint",
    "learn",
    "limits",
    "measures",
    "oracle",
    "oversearch",
    "patterns",
    "penalties",
    "plot",
    "prove",
    "read_cpdag",
    "read_dag",
    "read_network",
    "recover",
    "sample",
    "sampling",
    "score",
    "screen",
    "select",
    "sweep",
    "thresholds",
    "validate",
    "write_graph",
]
