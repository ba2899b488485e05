(** Section 3.1: evaluation ratios and posteriors. Everything is Bayes' rule. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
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

(** If each model's score is, but for a constant, the chance that it gives the dataset, then the
    evaluation ratios are ordered as the scores are. *)
Lemma ordered_as_own_chances (ds : seq dataset) c (S S' : dataset -> R) (P P' : pred dataset -> R)
    v v' : 0 < c ->
  (forall E, P E = \sum_(d <- ds) c * S d * (E d)%:R) ->
  (forall E, P' E = \sum_(d <- ds) c * S' d * (E d)%:R) ->
  let first d := S d == v in
  let second d := S' d == v' in
  let both d := first d && second d in
  0 < P both -> 0 < P' both ->
  (v < v' <-> P first / (P' both / P' second) < P' second / (P both / P first)).
Proof.
move=> c_gt0 PE P'E first second both.
have constant (f : dataset -> R) w (E : pred dataset) : (forall d, E d -> f d == w) ->
    \sum_(d <- ds) c * f d * (E d)%:R = w * (c * (count E ds)%:R).
  move=> same; rewrite -sum_indicator !mulr_sumr; apply: eq_bigr => d _.
  by case: (E d) (same d) => [/(_ isT)/eqP ->|_]; rewrite ?mulr0 // !mulr1 mulrC.
rewrite !PE !P'E !(constant S v) ?(constant S' v') //; try by move=> d /andP[].
have [none|some] := posnP (count both ds); first by rewrite none !mulr0 ltxx.
have size_gt0 (E : pred dataset) : subpred both E -> 0 < c * (count E ds)%:R.
  by move=> wider; rewrite mulr_gt0 // ltr0n (leq_trans some) ?sub_count.
have K_gt0 := size_gt0 both (fun _ => id).
have A_gt0 : 0 < c * (count first ds)%:R by apply: size_gt0 => d /andP[].
have B_gt0 : 0 < c * (count second ds)%:R by apply: size_gt0 => d /andP[].
move: K_gt0 A_gt0 B_gt0.
move: (c * (count both ds)%:R) (c * (count first ds)%:R) (c * (count second ds)%:R).
move=> K A B K_gt0 A_gt0 B_gt0.
rewrite !pmulr_lgt0 // => v_gt0 v'_gt0.
rewrite -[v < v'](ltr_pM2r (divr_gt0 (mulr_gt0 A_gt0 B_gt0) K_gt0)).
have -> : v * A / (v' * K / (v' * B)) = v * (A * B / K) by field; rewrite !gt_eqF.
by have -> : v' * B / (v * K / (v * A)) = v' * (A * B / K) by field; rewrite !gt_eqF.
Qed.

Theorem likelihood_is_coherent_proved : likelihood_is_coherent R.
Proof.
move=> M M' _ _ N v v' [possible possible']; pose space := [:: M; M'].
have c_gt0 : 0 < (size (states space))%:R ^- N :> R.
  by rewrite invr_gt0 exprn_gt0 // ltr0n has_states.
have proportional i event : chance space i N event = \sum_(d <- datasets space N)
    (size (states space))%:R ^- N * score space likelihood i d * (event d)%:R.
  apply: eq_big_seq => d; rewrite mem_sequences => /andP[/eqP <- _]; congr (_ * _).
  rewrite big_split /= big_const_seq count_predT iter_mulr_1 exprVn mulrC.
  by rewrite /score /likelihood big_map.
rewrite -(@ratio_ignores_other_models_proved space _ _ 1%N 0%N) // /ratio /evaluation_ratio.
rewrite /chance_given [X in _ < _ / (X / _)]chanceE; under eq_prob do rewrite andbC.
exact: (ordered_as_own_chances c_gt0 (proportional 0%N) (proportional 1%N)).
Qed.

End Coherence.
