(** Section 3.3: the distribution of the likelihood, and the independence of the models' scores. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Rows.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Likelihood.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (pr v : R).
Local Notation half := (2%:R^-1 : R).

(** * The levels v_H *)

Lemma level_half N H : (H <= N)%N -> level half N H = 2%:R ^- N.
Proof. by move=> ?; rewrite /level half_complement -exprD subnKC // exprVn. Qed.

Lemma binomial_half N H : (H <= N)%N -> binomial_chance N H half = 'C(N, H)%:R / 2%:R ^+ N.
Proof. by move=> ?; rewrite /binomial_chance level_half. Qed.

Lemma level_gt0 pr N H : 0 < pr < 1 -> 0 < level pr N H.
Proof. by case/andP=> ? ?; rewrite mulr_gt0 ?exprn_gt0 ?subr_gt0. Qed.

Lemma binomial_gt0 pr N H : 0 < pr < 1 -> (H <= N)%N -> 0 < binomial_chance N H pr.
Proof. by move=> ? ?; rewrite mulr_gt0 ?level_gt0 // ltr0n bin_gt0. Qed.

Section Informative.
Variable pr : R.
Hypothesis informative : half < pr <= 1.

Let pr_gt0 : 0 < pr. Proof. by case/andP: informative => /(lt_trans (half_gt0 R)). Qed.
Let miss_ge0 : 0 <= 1 - pr. Proof. by case/andP: informative; rewrite subr_ge0. Qed.
Let miss_lt : 1 - pr < pr.
Proof.
by case/andP: informative => above _;
  rewrite (lt_trans _ above) // -half_complement ltrD2l ltrN2.
Qed.

Lemma level_top_gt0 N : 0 < level pr N N.
Proof. by rewrite /level subnn mulr1 exprn_gt0. Qed.

(** Turning k - h misses into hits. *)
Lemma level_exchange N h k : (h <= k <= N)%N ->
  level pr N h = level pr N k * ((1 - pr) / pr) ^+ (k - h).
Proof.
case/andP=> hk kN; rewrite /level -{1}(subnK kN) -addnBA // exprD expr_div_n.
rewrite -[pr ^+ h](mulfK (expf_neq0 (k - h) (lt0r_neq0 pr_gt0))) -[pr ^+ h * _]exprD subnKC //.
by rewrite mulrACA [_^-1 * _]mulrC.
Qed.

Lemma level_ge0 N H : 0 <= level pr N H.
Proof. by rewrite mulr_ge0 ?exprn_ge0 // ltW. Qed.

Lemma level_le N h k : (h <= k <= N)%N -> level pr N h <= level pr N k.
Proof.
move/level_exchange ->; rewrite ler_piMr ?level_ge0 // exprn_ile1 ?divr_ge0 ?(ltW pr_gt0) //.
by rewrite ler_pdivrMr // mul1r ltW.
Qed.

(** At pr = 1 all levels but the top one are 0. The others are strictly ordered. *)
Lemma level_lt N h k : (h < k <= N)%N -> 0 < level pr N k -> level pr N h < level pr N k.
Proof.
case/andP=> lt_hk le_kN positive; rewrite (@level_exchange N h k) ?(ltnW lt_hk) // gtr_pMr //.
by rewrite exprn_ilt1 ?divr_ge0 ?(ltW pr_gt0) ?ltr_pdivrMr ?mul1r // subn_eq0 -ltnNge.
Qed.

Lemma level_order N h H : (h <= N)%N -> (H <= N)%N -> 0 < level pr N H ->
  (level pr N h == level pr N H) = (h == H) /\ (level pr N h < level pr N H) = (h < H)%N.
Proof.
move=> hN HN positive; case: (ltngtP h H) => [less|more|->]; last by rewrite eqxx ltxx.
  by rewrite lt_eqF ?level_lt ?less.
have above : level pr N H < level pr N h.
  by rewrite level_lt ?more // (lt_le_trans positive) // level_le // (ltnW more).
by rewrite gt_eqF // lt_gtF.
Qed.

Lemma sum_at_level N H (f : nat -> R) : (H <= N)%N -> 0 < level pr N H ->
  \sum_(0 <= h < N.+1 | level pr N h == level pr N H) f h = f H.
Proof.
move=> HN positive; rewrite big_mkord (big_pred1 (Ordinal (HN : H < N.+1)%N)) // => h.
by have [-> _] := @level_order N h H (ltn_ord h) HN positive.
Qed.
End Informative.

Lemma sum_at_no_level pr N v (f : nat -> R) : (forall H, (H <= N)%N -> v != level pr N H) ->
  \sum_(0 <= h < N.+1 | level pr N h == v) f h = 0.
Proof.
by move=> none; rewrite big_mkord big_pred0 // => h; rewrite eq_sym (negbTE (none h (ltn_ord h))).
Qed.

(** * The law of one likelihood *)

(** The mean of f at the likelihood, when each of N rows is a hit with chance a. *)
Definition trials (a pr : R) N (f : R -> R) := binomial_sum a (1 - a) N (fun h => f (level pr N h)).

Lemma eq_trials a pr N f g : (forall v, f v = g v) -> trials a pr N f = trials a pr N g.
Proof. by move=> same; apply: eq_binomial_sum. Qed.

Lemma trials_0 a pr f : trials a pr 0 f = f 1.
Proof. by rewrite /trials binomial_sum_0 /level mulr1. Qed.

Lemma trials_step a pr N f : trials a pr N.+1 f =
  a * trials a pr N (fun v => f (pr * v)) + (1 - a) * trials a pr N (fun v => f ((1 - pr) * v)).
Proof.
rewrite /trials binomial_sum_step; congr (_ * _ + _ * _); apply: eq_binomial_sum => h hN.
  by rewrite /level subSS exprS mulrA.
by rewrite /level subSn // exprS mulrCA.
Qed.

Lemma trials_constant a pr N c : trials a pr N (fun=> c) = c.
Proof. by rewrite /trials binomial_sum_constant addrC subrK expr1n mul1r. Qed.

Lemma trials_indicator a pr N (P : pred R) : trials a pr N (fun v => (P v)%:R) =
  \sum_(0 <= H < N.+1 | P (level pr N H)) binomial_chance N H a.
Proof. by rewrite big_mkcond; apply: eq_bigr => H _; case: (P _); rewrite ?mulr1 ?mulr0. Qed.

Lemma mean_trials T (D : law R T) a pr N f :
  mean D (fun x => trials a pr N (f x)) = trials a pr N (fun v => mean D (fun x => f x v)).
Proof. by rewrite mean_sum; apply: eq_bigr => h _; rewrite mean_scale. Qed.

Section Space.
Variables (space : seq (model R)) (truth : nat).
Hypothesis truth_inside : (truth < size space)%N.
Local Notation L := (score space likelihood).
Local Notation data N := (draws (row_law space truth) N).

Lemma likelihood_nil i : L i [::] = 1. Proof. exact: big_nil. Qed.

Lemma likelihood_cons i r d :
  L i (r :: d) = label_chance (model_at space i) (cell i r) (label r) * L i d.
Proof. exact: big_cons. Qed.

(** Whatever its cell, a row is a hit for the truth with chance pr. *)
Lemma true_likelihood pr N f : two_valued pr (model_at space truth) ->
  mean (data N) (fun d => f (L truth d)) = trials pr pr N f.
Proof.
move=> two; elim: N f => [|N IH] f; first by rewrite mean_no_draws trials_0 likelihood_nil.
pose G x := trials pr pr N (fun v => f (x * v)); set M := model_at space truth in two.
rewrite mean_first_draw trials_step -/(G pr) -/(G (1 - pr)).
transitivity (mean (entry_law M) (fun e => G (label_chance M e.1 e.2))).
  rewrite -true_entry //; apply: eq_mean => r; rewrite /G -IH.
  by apply: eq_mean => d; rewrite likelihood_cons.
rewrite mean_entry -[RHS](mean_constant _ (cell_normalized M)); apply: eq_mean_in => c /two.
by rewrite mean_label /= => -[] -> //; rewrite subKr addrC.
Qed.

(** Whatever the rest of it, a row is a hit for a symmetric random model with chance 1/2. *)
Lemma random_likelihood_blind i pr N (F : R -> dataset -> R) :
  i \in others space truth -> symmetric pr (model_at space i) -> (forall v, blind i (F v)) ->
  mean (data N) (fun d => F (L i d) d) = trials half pr N (fun v => mean (data N) (F v)).
Proof.
move=> random sym; elim: N F => [|N IH] F F_blind.
  by rewrite trials_0 !mean_no_draws likelihood_nil.
pose G x r := trials half pr N (fun v => mean (data N) (fun d => F (x * v) (r :: d))).
transitivity (mean (row_law space truth) (fun r => half * G pr r + half * G (1 - pr) r));
  last first.
  rewrite mean_add !mean_scale !mean_trials trials_step half_complement.
  by congr (_ * _ + _ * _); apply: eq_trials => v; rewrite mean_first_draw.
rewrite mean_first_draw (redraw_row _ random); apply: eq_mean => r.
transitivity (mean (cell_law (model_at space i))
                (fun c => G (label_chance (model_at space i) c (label r)) r)).
  apply: eq_mean => c; rewrite /G -IH => [|v before]; last exact: (F_blind _ (r :: before)).
  by apply: eq_mean => d; rewrite likelihood_cons cell_with_cell eqxx (F_blind _ [::]).
rewrite (mean_symmetric (fun x => G (if label r then x else 1 - x) r) sym).
by rewrite -mulrDr mulrC; case: (label r); rewrite // subKr addrC.
Qed.

(** So its likelihood is independent of those of any other models. *)
Lemma random_likelihood i pr N s (F : R -> seq R -> R) :
  i \in others space truth -> symmetric pr (model_at space i) -> i \notin s ->
  mean (data N) (fun d => F (L i d) [seq L j d | j <- s]) =
  trials half pr N (fun v => mean (data N) (fun d => F v [seq L j d | j <- s])).
Proof.
move=> random sym apart.
apply: (@random_likelihood_blind i pr N (fun v d => F v [seq L j d | j <- s])) => //.
move=> v before r c after; congr (F v _); apply/eq_in_map => j among.
by rewrite /score /table_of !map_cat /= cell_with_cell (negbTE (memPn apart j among)).
Qed.

Lemma random_likelihood_alone i pr N f :
  i \in others space truth -> symmetric pr (model_at space i) ->
  mean (data N) (fun d => f (L i d)) = trials half pr N f.
Proof.
move=> random sym; rewrite (@random_likelihood i pr N [::] (fun v _ => f v)) //.
by apply: eq_trials => v; rewrite mean_constant //; apply: draws_normalized.
Qed.

(** The truth's likelihood is independent of its rivals': remove them one by one. *)
Lemma true_likelihood_among prs N s (F : R -> seq R -> R) :
  all_symmetric prs space -> uniq s -> {subset s <= others space truth} ->
  mean (data N) (fun d => F (L truth d) [seq L j d | j <- s]) =
  trials (prs truth) (prs truth) N (fun v => mean (data N) (fun d => F v [seq L j d | j <- s])).
Proof.
move=> sym; elim: s F => [|i s IH] F.
  move=> _ _ /=; rewrite (@true_likelihood (prs truth) N (F^~ [::])); last by case: (sym truth).
  by apply: eq_trials => v; rewrite mean_constant //; apply: draws_normalized.
move=> /= /andP[new distinct] /allP/andP[random /allP rivals].
have := random : i \in others space truth; rewrite mem_others => /andP[not_truth /sym i_sym].
rewrite (@random_likelihood i (prs i) N (truth :: s) (fun w vs => F (head 0 vs) (w :: behead vs)))
  //=; last by rewrite inE negb_or not_truth.
under eq_trials => w do rewrite (IH (fun v vs => F v (w :: vs))) //.
rewrite [LHS]binomial_sum_swap; apply: eq_binomial_sum => h _.
by rewrite (@random_likelihood i (prs i) N s (fun w vs => F _ (w :: vs))).
Qed.

Lemma true_chance_of pr N (P : pred R) : two_valued pr (model_at space truth) ->
  chance space truth N (fun d => P (L truth d)) = trials pr pr N (fun v => (P v)%:R).
Proof. exact: (true_likelihood N (fun v => (P v)%:R)). Qed.

Lemma random_chance_of i pr N (P : pred R) :
  i \in others space truth -> symmetric pr (model_at space i) ->
  chance space truth N (fun d => P (L i d)) = trials half pr N (fun v => (P v)%:R).
Proof. exact: (random_likelihood_alone N (fun v => (P v)%:R)). Qed.
End Space.

(** * Theorems 3.2 and 3.3 *)

Theorem theorem_3_2_for_every_pr_proved : theorem_3_2_for_every_pr R.
Proof.
by move=> space truth pr N v inside two;
  rewrite (true_chance_of inside N (pred1 v) two) trials_indicator.
Qed.

Theorem theorem_3_2_proved : theorem_3_2 R.
Proof.
move=> space truth pr N inside two informative /=.
split=> [H HN|v none]; rewrite (theorem_3_2_for_every_pr_proved _ _ inside two);
  last exact: sum_at_no_level.
have := level_ge0 informative N H; rewrite le0r => /orP[/eqP zero|]; last exact: sum_at_level.
by rewrite /binomial_chance zero mulr0 big1 // => h /eqP ->; rewrite mulr0.
Qed.

Theorem theorem_3_3_for_every_pr_proved : theorem_3_3_for_every_pr R.
Proof.
move=> space truth i pr N v inside random sym.
rewrite (random_chance_of N (pred1 v) random sym) trials_indicator !big_mkord.
by apply: eq_bigr => H _; rewrite binomial_half // -ltnS.
Qed.

Theorem theorem_3_3_proved : theorem_3_3 R.
Proof.
move=> space truth i pr N inside random sym /andP[above below] /=.
split=> [H HN|v none]; rewrite (theorem_3_3_for_every_pr_proved _ _ inside random sym);
  last exact: sum_at_no_level.
by rewrite sum_at_level ?above ?ltW // level_gt0 // (lt_trans (half_gt0 R)).
Qed.

(** With one row and pr = 1/2, the likelihood is surely 1/2. *)
Theorem theorem_3_2_at_half_is_false_proved : theorem_3_2_at_half_is_false R.
Proof.
have [two _] := alternating_symmetric half (isT : 0 < 1)%N.
move=> /(_ [:: alternating 1 half] 0%N 1%N 0%N isT two isT isT).
rewrite (@theorem_3_2_for_every_pr_proved _ _ half) // big_mkcond big_nat_recr // big_nat1 /=.
rewrite !level_half // eqxx -[RHS]addr0 => /addrI/eqP.
by rewrite gt_eqF // binomial_gt0 // half_gt0 half_lt1.
Qed.

(** At either end, no hit and one hit of two give the same likelihood, so their chances add up. *)
Lemma ends_merge_levels pr : pr = half \/ pr = 1 ->
  \sum_(0 <= H < 3 | level pr 2 H == level pr 2 0) 'C(2, H)%:R / 2%:R ^+ 2 <>
  'C(2, 0)%:R / 2%:R ^+ 2 :> R.
Proof.
move=> ends; have merged : level pr 2 1 = level pr 2 0.
  by case: ends => ->; [rewrite !level_half | rewrite /level subrr !expr0n !mulr0].
rewrite big_ltn_cond // eqxx big_ltn_cond // merged eqxx -[RHS]addr0 => /addrI/eqP.
rewrite gt_eqF // ltr_wpDr ?divr_gt0 ?exprn_gt0 ?ltr0n //.
by apply: sumr_ge0 => H _; rewrite divr_ge0 ?exprn_ge0 ?ler0n.
Qed.

Theorem theorem_3_3_at_the_ends_is_false_proved : theorem_3_3_at_the_ends_is_false R.
Proof.
move=> pr /ends_merge_levels differs; have sym := alternating_symmetric pr (isT : 0 < 1)%N.
by move=> /(_ _ _ 2%N 0%N sym sym isT isT); rewrite (@theorem_3_3_for_every_pr_proved _ _ _ pr).
Qed.

(** * Theorem 3.4 *)

Lemma others_uniq (space : seq (model R)) i : uniq (others space i).
Proof. exact/filter_uniq/iota_uniq. Qed.

Theorem theorem_3_4_independence_proved : theorem_3_4_independence R.
Proof.
move=> space prs truth i N v vs sym truth_inside i_inside possible.
apply: (canLR (mulfK (lt0r_neq0 possible))).
pose F w ws : R := ((w == v) && (ws == vs))%:R.
have factor a : trials a (prs i) N (fun w => mean (draws (row_law space truth) N)
      (fun d => F w [seq score space likelihood j d | j <- others space i])) =
    trials a (prs i) N (fun w => (w == v)%:R) * chance space truth N (others_score space i vs).
  rewrite -binomial_sum_scale; apply: eq_binomial_sum => h _.
  by rewrite chanceE -mean_scale; apply: eq_mean => d; apply: indicator_and.
have [is_truth|not_truth] := eqVneq i truth.
  rewrite is_truth in factor *;
    rewrite (true_chance_of _ N (pred1 v) (sym _ truth_inside).1) // -factor.
  by apply: (true_likelihood_among _ N F) => //; apply: others_uniq.
have random : i \in others space truth by rewrite mem_others not_truth.
rewrite (random_chance_of N (pred1 v) random (sym _ i_inside)) -factor.
by apply: (random_likelihood N F random (sym _ i_inside)); rewrite mem_others eqxx.
Qed.

(** A chance that is the same under every other truth is the chance for a random model. *)
Lemma chance_if_random_constant (space : seq (model R)) i N event (c : R) truth :
  (i < size space)%N -> truth \in others space i ->
  (forall t, (t < size space)%N -> i \in others space t -> chance space t N event = c) ->
  chance_if_random space i N event = c.
Proof.
move=> inside other same; rewrite /chance_if_random (eq_big_seq (fun=> c)) => [|t].
  by rewrite sum_constant mulrC mulKf // pnatr_eq0; case: (others _ _) other.
by rewrite mem_others => /andP[? ?]; rewrite same // mem_others eq_sym inside andbT.
Qed.

Theorem theorem_3_4_A_proved : theorem_3_4_A R.
Proof.
move=> space prs truth i N H vs sym truth_inside random noisy HN possible /=.
have := random; rewrite mem_others => /andP[not_truth inside].
have value t t_inside t_random :=
  (@theorem_3_3_proved space t i _ N t_inside t_random (sym i inside) noisy).1 H HN.
rewrite (theorem_3_4_independence_proved _ sym) // binomial_half //; split; first exact: value.
by apply: (@chance_if_random_constant _ _ _ _ _ truth) => //; rewrite mem_others eq_sym not_truth.
Qed.

Theorem theorem_3_4_B_proved : theorem_3_4_B R.
Proof.
move=> space prs truth N H vs sym inside informative HN possible /=.
have [value _] := theorem_3_2_proved N inside (sym truth inside).1 informative.
by rewrite (theorem_3_4_independence_proved _ sym) // value.
Qed.

Theorem theorem_3_4_at_the_ends_is_false_proved : theorem_3_4_at_the_ends_is_false R.
Proof.
move=> pr /ends_merge_levels differs; pose M := alternating 1 pr.
have sym : all_symmetric (fun=> pr) [:: M; M] by case=> [|[|]] // _; apply: alternating_symmetric.
move=> /(_ _ 1%N 2%N 0%N sym isT isT isT isT); rewrite /chance_if_random big_seq1 divr1.
by rewrite (@theorem_3_3_for_every_pr_proved _ _ _ pr) ?binomial_half //; apply: sym.
Qed.

End Likelihood.
