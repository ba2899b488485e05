"""The law of a problem's winners by one route, whatever the planner would pick."""

from exact.engine.planner import Accuracy, Allowance, required
from exact.engine.question import Question
from exact.engine.routes import routes_to
from exact.engine.sampling import row_sampling


def route(name, question, tolerance=None, runs=None, seed=0):
    accuracy = Accuracy.of(None, tolerance, runs, seed)
    routes = [*routes_to(question, accuracy, Allowance()), row_sampling(question, accuracy)]
    return next(each for each in routes if each.name == name)


def law(name, question, **accuracy):
    found = route(name, question, **accuracy)
    assert not found.obstacle
    return required(found.run(Allowance()))


def winners(name, problem, **accuracy):
    return law(name, Question.of_winners(problem), **accuracy)
