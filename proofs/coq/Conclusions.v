(** Section 6: the examples show that ER, XER, BD with vanishing alpha, and MDL are incoherent. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Statements ExampleStatements.
From Helman Require Import Laws Rows Fractions Checks Examples.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Conclusions.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (EV : measure R).
Local Notation number := (number R).

Lemma symmetric_homomorphic pr M M' : symmetric pr M -> symmetric pr M' -> homomorphic M M'.
Proof.
move=> sym sym' p; rewrite /share -!size_cells -!prob_uniform.
by rewrite /prob !(@mean_symmetric _ pr _ (fun x => (x == p)%:R)).
Qed.

(** An example refutes a measure if the order of two ratios is not that of their scores. *)
Lemma refuted worse EV e v v' (is_worse : bool) : exact_for EV e ->
  worse (number v) (number v') = is_worse ->
  [&& has_ratios e v v' (fun r r' => less r r' != is_worse), Qle_bool 0 (strength e),
      Qle_bool (strength e) 1, simple e != complex e & (0 < simple e)%N && (0 < complex e)%N] ->
  incoherent worse EV.
Proof.
move=> values order /and5P[misordered]; rewrite -!(number_le R) number_0 number_1.
move=> pr_ge0 pr_le1 differ sizes; have /andP[k_gt0 k'_gt0] := sizes.
have sym := alternating_symmetric (number (strength e)) k_gt0.
have sym' := alternating_symmetric (number (strength e)) k'_gt0.
have ok M : symmetric (number (strength e)) M -> valid M.
  by case=> /two_valued_valid; rewrite pr_ge0 pr_le1 => /(_ isT).
have [possible [r [r' [wrong first second]]]] := some_pair sizes (ratios_pass values misordered).
suff fails : ~ complexity_coherent worse EV.
  by split=> // all_pairs; apply: fails => M M' ? ? _ _; apply: all_pairs.
move=> /(_ _ _ (ok _ sym) (ok _ sym') (symmetric_homomorphic sym sym') differ _ _ _ possible).
by rewrite first second order number_lt => -[? ?]; case/eqP: wrong; apply/idP/idP.
Qed.

Theorem ER_is_incoherent_proved : ER_is_incoherent R.
Proof.
apply: (@refuted _ _ _ 1 0 true (@example_4_1_unequal_proved R)); rewrite /higher ?number_lt.
all: by_evaluation.
Qed.

Theorem XER_is_incoherent_proved : XER_is_incoherent R.
Proof.
apply: (@refuted _ _ _ (1 / 2) 0 true (@example_4_2_proved R)); rewrite /higher ?number_lt.
all: by_evaluation.
Qed.

Theorem vanishing_BD_is_incoherent_proved : vanishing_BD_is_incoherent R.
Proof.
apply: (@refuted _ _ _ (1 / 4) (1 / 8) false (@example_4_3_BD_unequal_proved R)).
  by rewrite /lower number_lt.
by_evaluation.
Qed.

Theorem MDL_is_incoherent_proved : MDL_is_incoherent R.
Proof.
have [_ Lam_Bacchus] := example_4_3_MDL_odds_proved R; split.
  apply: (@refuted _ _ _ (even_split (1000 * 1000)) (perfect_fit (1000 * 499500)) false
    (@example_4_3_MDL_proved R)); last by_evaluation.
  by rewrite /higher number_lt; vm_compute.
apply: (@refuted _ _ _ (even_split 1000) (perfect_fit (1000 ^ 2)) false Lam_Bacchus);
  last by_evaluation.
by rewrite /higher number_lt; vm_compute.
Qed.

End Conclusions.
