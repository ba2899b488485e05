(** Definition 4.2 counts the errors of leave-one-out. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Statements Laws Rows Placements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section LeaveOneOut.
Variable R : archiRealFieldType.

(** The errors on the a rows of one class, in a cell that has b of the other. *)
Definition class_errors (a b : nat) : R :=
  a%:R * (if (b.+1 < a)%N then 0 else if b.+1 == a then 2%:R^-1 else 1).

Lemma cell_errors a b : left_out_errors R a b = class_errors a b + class_errors b a.
Proof.
wlog ordered : a b / (a <= b)%N.
  move=> sorted; case/orP: (leq_total a b) => /sorted //.
  by rewrite /left_out_errors minnC maxnC [RHS]addrC.
rewrite /left_out_errors /class_errors (minn_idPl ordered) (maxn_idPr ordered).
rewrite ltnNge leqW // (@gtn_eqF a b.+1) //= mulr1; move: ordered; rewrite leq_eqVlt.
case: (eqVneq a b) => [<- _|_ /=]; first by rewrite ltnNge leqnSn gtn_eqF //= mulr1 natrD.
by case: (ltngtP a.+1 b); rewrite // mulr0 addr0.
Qed.

Lemma errors_of_entry t c l :
  \sum_(e <- nseq (tally t c l) (c, l)) held_out_error R t e =
  class_errors (tally t c l) (tally t c (~~ l)).
Proof.
rewrite big_nseq iter_addr_0 -mulr_natl /class_errors.
have [present|/count_memPn absent] := boolP ((c, l) \in t); last by rewrite /tally absent !mul0r.
congr (_ * _); rewrite !(perm_tally _ _ (perm_to_rem present)) /= !xpair_eqE !eqxx.
by case: (l).
Qed.

Theorem definition_4_2_proved : definition_4_2 R.
Proof.
move=> M t in_cells; have inside : within (cells M) t by apply/allP => e /(map_f fst)/in_cells.
rewrite (perm_big _ (regrouped (cells_uniq M) inside)) big_flatten big_map.
by apply: eq_bigr => c _; rewrite big_cat !errors_of_entry cell_errors.
Qed.

End LeaveOneOut.
