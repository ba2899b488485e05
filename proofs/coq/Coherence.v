(** Section 3.1: evaluation ratios and posteriors. Everything is Bayes' rule. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Statements Laws Rows.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Coherence.
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (prior : nat -> R).

Theorem ratio_ignores_other_models_proved : ratio_ignores_other_models R.
Proof. by move=> space EV N i j v v' *; rewrite ratioE evaluation_ratioE. Qed.

Definition all_valid space := forall k, (k < size space)%N -> valid (model_at space k).

Lemma datasets_nonnegative space truth N :
  all_valid space -> (truth < size space)%N -> nonnegative (draws (row_law space truth) N).
Proof. by move=> ok inside; apply/draws_nonnegative/row_nonnegative/ok. Qed.

(** With equal priors, two posteriors are the same positive multiple of two chances. *)
Lemma posteriors_proportional space prior N i j event :
  all_valid space -> equal_priors prior i j -> (i < size space)%N -> 0 < chance space i N event ->
  exists2 c, 0 < c & posterior space prior i N event = c * chance space i N event /\
                     posterior space prior j N event = c * chance space j N event.
Proof.
move=> ok [prior_ge0 prior_gt0 same] inside possible; rewrite /posterior same.
set total := \sum_(_ <- _) _; exists (prior i / total); last by split; rewrite mulrAC.
rewrite divr_gt0 // /total (big_rem i) ?mem_iota //= ltr_wpDr ?mulr_gt0 // big_seq.
apply: sumr_ge0 => k /mem_rem; rewrite mem_iota => /andP[_ k_inside].
by rewrite mulr_ge0 // chanceE prob_ge0 //; apply: datasets_nonnegative.
Qed.

(** R and R' are the same positive multiple of the two chances of the score pair. *)
Lemma ratios_proportional space EV N i j v v' (event := both_score space EV i j v v') :
  possible_under_both space N i j event ->
  exists2 c, 0 < c & evaluation_ratio space EV N i j v v' = c * chance space i N event /\
                     evaluation_ratio space EV N j i v' v = c * chance space j N event.
Proof.
move=> [ok i_inside j_inside]; set J := chance _ i _ _; set J' := chance _ j _ _ => J_gt0 J'_gt0.
pose T := chance space i N (scores space EV i v).
pose T' := chance space j N (scores space EV j v').
have T_gt0 : 0 < T.
  by apply: lt_le_trans J_gt0 (prob_le (datasets_nonnegative ok i_inside) _) => d _ /andP[].
have T'_gt0 : 0 < T'.
  by apply: lt_le_trans J'_gt0 (prob_le (datasets_nonnegative ok j_inside) _) => d _ /andP[].
exists (T * T' / (J * J')); first by rewrite divr_gt0 ?mulr_gt0.
rewrite /evaluation_ratio /chance_given !invf_div -/T -/T' invfM !mulrA; split.
  by rewrite [RHS]mulrAC divfK ?gt_eqF.
rewrite divfK ?gt_eqF // [T' * T]mulrC; congr (_ / _).
by rewrite /J !chanceE; apply: eq_prob => d; rewrite andbC.
Qed.

Theorem theorem_3_1_proved : theorem_3_1 R.
Proof.
move=> space prior EV N i j v v' event both equal; have [ok inside _ possible _] := both.
have [c c_gt0 [-> ->]] := ratios_proportional both.
have [c' c'_gt0 [-> ->]] := posteriors_proportional ok equal inside possible.
by rewrite !ltr_pM2l.
Qed.

Theorem corollary_3_1_proved : corollary_3_1 R.
Proof.
have cancel (c x y : R) : 0 < c -> c * x / (c * y) = x / y.
  by move=> c_gt0; rewrite -mulf_div divff ?mul1r ?gt_eqF.
move=> space EV N i j v v' /= both; have [ok inside _ possible _] := both.
have [c c_gt0 [-> ->]] := ratios_proportional both; rewrite cancel //; split=> // prior equal.
by have [c' c'_gt0 [-> ->]] := posteriors_proportional ok equal inside possible; rewrite cancel.
Qed.

Theorem corollary_3_2_proved : corollary_3_2 R.
Proof.
move=> space prior EV N i j v v' event both equal; have [ok inside _ possible _] := both.
have [c c_gt0 [-> ->]] := ratios_proportional both.
have [c' c'_gt0 [-> ->]] := posteriors_proportional ok equal inside possible.
by rewrite !ltr_pM2l.
Qed.

(** The chance of one dataset is its likelihood, times the chance of its features. *)
Lemma chance_of_dataset space truth N d : d \in datasets space N ->
  chance space truth N (pred1 d) =
  score space likelihood truth d * \prod_(r <- d) (size (states space))%:R^-1.
Proof.
have rows_uniq : uniq (rows space).
  apply: allpairs_uniq => [||[? ?] [? ?]] //; apply: choices_uniq.
  by rewrite all_map; elim: (space) => //= M rest ->; rewrite cells_uniq.
move=> possible; rewrite /chance /expected (bigD1_seq d) //=; last first.
  by apply: choices_uniq; rewrite all_nseq rows_uniq orbT.
rewrite eqxx mulr1 [X in _ + X]big1 => [|d' /negbTE ->]; last exact: mulr0.
by rewrite addr0 big_split /score /likelihood big_map.
Qed.

Theorem fact_3_1_proved : fact_3_1 R.
Proof.
move=> space prior N i j d ok i_inside j_inside [prior_ge0 prior_gt0 same] possible.
have features : 0 < \prod_(r <- d) (size (states space))%:R^-1 :> R.
  by apply: prodr_gt0 => r _; rewrite invr_gt0 ltr0n has_states.
rewrite -[score _ _ _ _ < _](ltr_pM2r features) -!(chance_of_dataset _ possible).
have ge0 k : (k < size space)%N -> 0 <= chance space k N (pred1 d).
  by move=> inside; apply: prob_ge0 (datasets_nonnegative ok inside) _.
have := ge0 j j_inside; rewrite le0r => /orP[/eqP j_never|j_possible].
  have := ge0 i i_inside; rewrite le0r => /orP[/eqP i_never|i_possible].
    by rewrite /posterior i_never j_never same !ltxx.
  have [c c_gt0 [-> ->]] :=
    posteriors_proportional ok (And3 prior_ge0 prior_gt0 same) i_inside i_possible.
  by rewrite ltr_pM2l.
have equal : equal_priors prior j i by split; rewrite ?same.
have [c c_gt0 [-> ->]] := posteriors_proportional ok equal j_inside j_possible.
by rewrite ltr_pM2l.
Qed.

End Coherence.
