"""A K2 score behind the protocol of `exact check --command`."""

import json
import sys
from collections import Counter
from math import lgamma

print(json.dumps({"protocol": 1, "name": "my-k2", "version": "1.0", "scores": ["k2"]}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    child = request["child"]
    r = request["cardinalities"][child]
    pairs = [(tuple(row[p] for p in request["parents"]), row[child]) for row in request["rows"]]
    value = sum(lgamma(n + 1) for n in Counter(pairs).values())
    value += sum(lgamma(r) - lgamma(n + r) for n in Counter(cell for cell, _ in pairs).values())
    print(json.dumps({"value": value}), flush=True)
