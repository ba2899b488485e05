from .checking.claims import Verdict, claim
from .checking.obligations import NEGATIVE, POSITIVE, ZERO, AtMost, Equal, Less, Sign

__all__ = ["NEGATIVE", "POSITIVE", "ZERO", "AtMost", "Equal", "Less", "Sign", "Verdict", "claim"]
