"""scikit-learn's error rates for a vote within each cell. The last column is the child."""

SCORES = ["er", "xer"]
CONVENTIONS = {"xer": ["tie rule"]}


def local_score(
    score: str, cardinalities: list[int], rows: list[list[int]], parents: list[int], alpha: float
) -> float:
    import numpy as np
    from sklearn.metrics import zero_one_loss
    from sklearn.model_selection import LeaveOneOut, cross_val_predict
    from sklearn.neighbors import RadiusNeighborsClassifier

    table = np.array(rows)
    x, y = table[:, parents] if parents else np.zeros((len(rows), 1)), table[:, -1]
    # The neighbours within 1/2 are the rows of the same cell. An empty cell votes for class 0.
    vote = RadiusNeighborsClassifier(radius=0.5, outlier_label=0, algorithm="kd_tree")
    if score == "er":
        predicted = vote.fit(x, y).predict(x)
    elif len(rows) == 1:
        raise NotImplementedError("LeaveOneOut needs two rows")
    else:
        predicted = cross_val_predict(vote, x, y, cv=LeaveOneOut())
    return float(zero_one_loss(y, predicted, normalize=False))
