"""What a program is asked beyond local scores, and how each answer is judged."""

from exact.oracle.checking.offers import Offer
from exact.oracle.checking.tasks import graphs, networks, searches
from exact.oracle.checking.tasks.task import Task

_MAKERS = {
    "cpdag": graphs.cpdag_tasks,
    "equivalent": graphs.pair_tasks,
    "distance": graphs.pair_tasks,
    "d-separated": graphs.separation_tasks,
    "best": searches.search_tasks,
    "tree": searches.search_tasks,
    "climb": searches.search_tasks,
    "query": networks.query_tasks,
    "fit": networks.fit_tasks,
    "sample": networks.sample_tasks,
    "sample-given": networks.sample_tasks,
}


def tasks_of(offer: Offer, seed: int) -> list[Task]:
    """Every case of a check. A slow library gets only the first, so those are of every kind."""
    return list(dict.fromkeys(_MAKERS[offer.name](offer, seed)))
