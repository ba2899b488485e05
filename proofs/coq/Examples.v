(** The paper's examples. The kernel runs the evaluator on each, at its full size. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements MethodStatements ExampleStatements.
From Helman Require Import Laws Rows Limits Likelihood VanishingAlpha Dirichlet Independence.
From Helman Require Import Fractions Formulas Evaluator Checks.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The cast leaves its check to Qed, so that the kernel computes it, and only once. *)
Ltac by_evaluation := vm_cast_no_check (erefl true).

Section Examples.
Variable R : archiRealFieldType.
Implicit Types M : model R.
Local Notation number := (number R).

Lemma ER_exact e : passes ER_formula e -> exact_for (ER : measure R) e.
Proof. by apply: passes_exact; [apply: ER_computed | apply: ER_ignores_order]. Qed.
Lemma XER_exact e : passes XER_formula e -> exact_for (XER : measure R) e.
Proof. by apply: passes_exact; [apply: XER_computed | apply: XER_ignores_order]. Qed.
Lemma BD0_exact e : passes BD0_formula e -> exact_for (BD0 : measure R) e.
Proof. by apply: passes_exact; [apply: BD0_computed | apply: BD0_ignores_order]. Qed.
Lemma ML_exact e : passes ML_formula e -> exact_for (ML : measure R) e.
Proof. by apply: passes_exact; [apply: ML_computed | apply: ML_ignores_order]. Qed.
Lemma MDL_exact F e : passes (MDL_formula F) e -> exact_for (MDL F : measure R) e.
Proof. by apply: passes_exact; [apply: MDL_computed | apply: description_ignores_order]. Qed.
Lemma MDL_LB_exact F e : passes (MDL_LB_formula F) e -> exact_for (MDL_LB F : measure R) e.
Proof. by apply: passes_exact; [apply: MDL_LB_computed | apply: description_ignores_order]. Qed.

(** * Example 3.1 *)

Definition thetas_of (is_common : bool) :=
  Thetas (if is_common then [:: 1; 1; 1; 0] else [:: 0; 0; 0; 1])%Z 1.
Definition model_of (is_common : bool) := if is_common then common R else reversed R.

Lemma one_row space truth i b b' : (truth < size space)%N -> i \in others space truth ->
  model_at space truth = model_of b -> model_at space i = model_of b' ->
  let perfect j := scores space likelihood j 1 in
  let by_chance := (if b == b' then 10 else 6)%N%:R / 16%:R in
  [/\ chance space truth 1 (perfect truth) = 1, chance space truth 1 (perfect i) = by_chance &
      chance space truth 1 (fun d => perfect i d && perfect truth d) = by_chance].
Proof.
move=> inside random at_truth at_i perfect by_chance.
have has_thetas c : described (model_of c) (thetas_of c).
  by case: c; rewrite /described /= number_0 number_1.
have two c : parents (model_of c) = 2%N by case: c.
have := @evaluated R _ _ (@likelihood_computed R) (@likelihood_ignores_order R) space truth i 1
  (thetas_of b) (thetas_of b') 1 1 inside random.
rewrite at_truth at_i !two number_1 => /(_ (has_thetas b) (has_thetas b'))[-> -> _ ->].
rewrite /by_chance -!(number_nat R) -number_div -[X in [/\ _ = X, _ & _]](number_1 R).
by split; apply: same_number; case: (b); case: (b'); vm_compute.
Qed.

Theorem example_3_1_proved : example_3_1 R.
Proof.
move=> q i i_common space perfect.
have size_space : size space = q.+1 by rewrite size_rcons size_nseq.
have at_common j : (j < q)%N -> model_at space j = model_of true.
  by move=> small; rewrite /model_at nth_rcons size_nseq nth_nseq small.
have at_last : model_at space q = model_of false by rewrite /model_at nth_rcons size_nseq ltnn eqxx.
have inside j : (j < q)%N -> (j < size space)%N by rewrite size_space; apply: ltnW.
have last_inside : (q < size space)%N by rewrite size_space.
have last_random j : (j < q)%N -> q \in others space j by move=> ?; rewrite mem_others gtn_eqF.
have i_random : i \in others space q by rewrite mem_others ltn_eqF ?inside.
have common_true j small :=
  one_row (inside j small) (last_random j small) (at_common j small) at_last.
have [T _ J] := common_true i i_common.
have [T' by_last J'] := one_row last_inside i_random at_last (at_common i i_common).
rewrite /evaluation_ratio /chance_given T T' J J' /=; split=> //; [| | by field | by field].
  apply: (@chance_if_random_constant _ _ _ _ _ _ i) => // t t_inside.
  rewrite mem_others eq_sym => /andP[not_last _].
  by have [|_ -> _] // := common_true t; rewrite ltn_neqAle not_last -ltnS -size_space.
have all_others : others space i = rcons (rem i (iota 0 q)) q.
  rewrite /others size_space -addn1 iotaD cats1 filter_rcons gtn_eqF //.
  by rewrite rem_filter // iota_uniq.
rewrite /chance_if_random all_others size_rcons -cats1 big_cat big_seq1 /= by_last /=.
rewrite (eq_big_seq (fun=> 10%:R / 16%:R)) => [|j]; last first.
  rewrite rem_filter ?iota_uniq // mem_filter mem_iota /= eq_sym => /andP[other small].
  have random : i \in others space j by rewrite mem_others other inside.
  by have [_ -> _] := one_row (inside j small) random (at_common j small) (at_common i i_common).
rewrite sum_constant size_rem ?mem_iota // size_iota; case: (q) i_common => // n _ /=.
by field; rewrite -(natrD _ 1) pnatr_eq0.
Qed.

(** * Example 4.1 *)

Theorem example_4_1_proved : example_4_1 R.
Proof. apply: ER_exact; by_evaluation. Qed.

Theorem example_4_1_unequal_proved : example_4_1_unequal R.
Proof. apply: ER_exact; by_evaluation. Qed.

Theorem example_4_1_odds_proved : example_4_1_odds R.
Proof. apply: (odds_pass example_4_1_proved); by_evaluation. Qed.

Theorem example_4_1_reversal_proved : example_4_1_reversal R.
Proof. apply: (odds_pass example_4_1_unequal_proved); by_evaluation. Qed.

(** * Example 4.2 *)

Theorem example_4_2_proved : example_4_2 R.
Proof. apply: XER_exact; by_evaluation. Qed.

Theorem example_4_2_order_proved : example_4_2_order R.
Proof. split; apply: (odds_pass example_4_2_proved); by_evaluation. Qed.

Theorem example_4_2_odds_corrected_proved : example_4_2_odds_corrected R.
Proof. apply: (odds_pass example_4_2_proved); by_evaluation. Qed.

Theorem example_4_2_odds_is_false_proved : example_4_2_odds_is_false R.
Proof. apply: (odds_at_most example_4_2_odds_corrected_proved); by_evaluation. Qed.

Lemma XER_of_pattern M t : XER M t = \sum_(x <- pattern_of M t) left_out_errors R x.1 x.2.
Proof. by rewrite big_map. Qed.

Theorem example_4_2_footnote_corrected_proved : example_4_2_footnote_corrected R.
Proof.
move=> M t; rewrite XER_of_pattern; split=> ->; rewrite big_cons big_seq1 -!(XER_cell R 0).
all: by rewrite -number_add; apply: same_number; vm_compute.
Qed.

Theorem example_4_2_footnote_is_false_proved : example_4_2_footnote_is_false R.
Proof.
pose t : table := [:: (0, true); (0, true); (0, false)]%N ++ nseq 7 (1%N, true).
move=> /(_ (alternating 1 1) t erefl); have [-> //] := example_4_2_footnote_corrected_proved
  (alternating 1 1) t.
by move=> _ /eqP; rewrite number_eq.
Qed.

Theorem section_4_2_direction_is_false_proved : section_4_2_direction_is_false R.
Proof.
have values : exact_for (XER : measure R) XER_four_rows by apply: XER_exact; by_evaluation.
have between : odds_between (XER : measure R) XER_four_rows 0 0 0 1.
  by apply: (odds_pass values); by_evaluation.
by split=> //; rewrite -(number_1 R); apply: (odds_at_most between).
Qed.

(** * The first Example 4.3 *)

Theorem example_4_3_BD_proved : example_4_3_BD R.
Proof. split; (apply: BD0_exact || apply: complex_favoured); by_evaluation. Qed.

Theorem example_4_3_BD_rare_proved : example_4_3_BD_rare R.
Proof. split; [apply: BD0_exact | apply: complex_favoured]; by_evaluation. Qed.

Theorem example_4_3_BD_limit_corrected_proved : example_4_3_BD_limit_corrected R.
Proof.
move=> M M'; rewrite number_1 => sym k sym' k'.
have pair : noiseless_pair M M' 2 3 by split; rewrite ?k ?k'.
rewrite (_ : 7%:R = (corrected_product R (2 ^ parents M') 3)^-1).
  exact: theorem_4_2_corrected_proved.
by rewrite k' /corrected_product big_ltn // big_nat1 -[(2 ^ _)%N]/8%N; field.
Qed.

Theorem example_4_3_BD_limit_is_false_proved : example_4_3_BD_limit_is_false R.
Proof.
have seven := some_pair (e := BD_unequal) isT example_4_3_BD_limit_corrected_proved.
move=> /(some_pair (e := BD_unequal) isT)/(limit_unique seven)/eqP.
by rewrite -!(number_nat R) -number_div number_eq.
Qed.

Theorem example_4_3_BD_unequal_proved : example_4_3_BD_unequal R.
Proof. apply: BD0_exact; by_evaluation. Qed.

Theorem example_4_3_BD_odds_proved : example_4_3_BD_odds R.
Proof. apply: (odds_pass example_4_3_BD_unequal_proved); by_evaluation. Qed.

(** * The second Example 4.3 *)

Lemma ML_of_pure M t : pure M t -> ML M t = number 1.
Proof.
have alone n : (n%:R / n%:R) ^+ n = 1 :> R by case: n => // n; rewrite divff ?expr1n ?pnatr_eq0.
move=> /allP is_pure; rewrite number_1; apply: big1_seq => c /is_pure; rewrite -!tally_zero.
by case/orP=> /eqP ->; rewrite /best_fit ?add0n ?addn0 alone expr0 mulr1.
Qed.

Lemma MDL_of_fit F M t fit : ML M t = number fit ->
  MDL F M t = number (of_total (MDL_formula F) (parents M) (size t) fit).
Proof.
move=> value; rewrite (@description_total R (fun k => F%:R * 'C(F, k)%:R)) -?value //.
exact: MDL_graphs.
Qed.

Theorem example_4_3_MDL_lengths_proved : example_4_3_MDL_lengths R.
Proof.
move=> M M' t t' k rows even k' rows' /ML_of_pure perfect.
have fit : ML M t = \prod_(x <- pattern_of M t) best_fit R x.1 x.2 by rewrite big_map.
rewrite even big_cons big_seq1 -!(ML_cell R 0) -number_mul in fit.
rewrite (MDL_of_fit _ fit) (MDL_of_fit _ perfect) k k' rows rows' number_lt.
split; [apply: same_number | apply: same_number |]; by_evaluation.
Qed.

Theorem example_4_3_MDL_proved : example_4_3_MDL R.
Proof. apply: MDL_exact; by_evaluation. Qed.

Theorem example_4_3_MDL_odds_proved : example_4_3_MDL_odds R.
Proof. split; [apply: (odds_pass example_4_3_MDL_proved) | apply: MDL_LB_exact]; by_evaluation. Qed.

Theorem section_4_4_DL_data_corrected_proved : section_4_4_DL_data_corrected R.
Proof.
have noisy : exact_for (ML : measure R) fits_noisy by apply: ML_exact; by_evaluation.
have noiseless : exact_for (ML : measure R) fits_noiseless by apply: ML_exact; by_evaluation.
split; [exact: noisy | apply: (odds_pass noisy) | exact: noiseless | apply: (odds_pass noiseless)].
all: by_evaluation.
Qed.

Theorem section_4_4_DL_data_is_false_proved : section_4_4_DL_data_is_false R.
Proof.
have [_ between _ _] := section_4_4_DL_data_corrected_proved.
apply: (odds_at_most between); by_evaluation.
Qed.

End Examples.
