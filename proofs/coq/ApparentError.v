(** Theorem 4.1: the evaluation ratios when both models fit the data perfectly. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Rows Limits.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section ApparentError.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (pr : R) (t : table).
Local Notation half := (2%:R^-1 : R).

Lemma ER_zero M t : (ER M t == 0) = pure M t.
Proof.
rewrite pnatr_eq0 /pure; elim: (cells M) => [|c rest IH]; rewrite ?big_nil // big_cons addn_eq0 IH.
by rewrite /= -leqn0 geq_min !leqn0 -!has_pred1 !has_count -!eqn0Ngt.
Qed.

(** The chance that a true M fits, and that a random M and a true M' both do. *)
Definition fits N M := prob (draws (entry_law M) N) (pure M).
Definition both_fit N M M' :=
  prob (draws (pair_law M M') N) (fun s => pure M (random_table s) && pure M' (unzip2 s)).

Lemma ratio_at_zero N M M' : ratio ER N M M' 0 0 = fits N M * fits N M' / both_fit N M M'.
Proof. by rewrite ratioE; congr (_ * _ / _); apply: eq_prob => s; rewrite !ER_zero. Qed.

(** * The counterexample, by counting datasets *)

Definition whole_weight (T : Type) (w : T -> nat) (event : pred (seq T)) (lists : seq (seq T)) :=
  sumn [seq foldr muln 1%N (map w s) * event s | s <- lists]%N.

Lemma prob_by_counting T (D : law R T) (w : T -> nat) (total : nat) n event result :
  (forall x, weight D x = (w x)%:R / total%:R) ->
  whole_weight w event (choices (nseq n (outcomes D))) = result ->
  prob (draws D n) event = result%:R / total%:R ^+ n.
Proof.
move=> whole <-; rewrite /whole_weight sumnE big_map natr_sum mulr_suml.
apply: eq_big_seq => s /drawn[<- _]; rewrite natrM [RHS]mulrAC /=; congr (_ * _).
elim: s => [|x s IH]; first by rewrite big_nil divr1.
by rewrite big_cons IH whole mulf_div -natrM -exprS.
Qed.

Theorem theorem_4_1_counterexample_proved : theorem_4_1_counterexample R.
Proof.
pose M k : model R := alternating k (3%:R / 5%:R).
pose w (e : nat * bool) := if e.2 == odd e.1 then 3%N else 2%N.
have whole k e : label_chance (M k) e.1 e.2 = (w e)%:R / 5%:R.
  by rewrite /label_chance /w /=; case: (e.2); case: (odd _) => /=; field.
exists (M 1%N), (M 2%N); split=> //; try exact: alternating_symmetric.
rewrite ratio_at_zero /fits /both_fit.
rewrite (@prob_by_counting _ _ w 10 _ _ 76); [|by move=> e /=; rewrite whole; field|by vm_compute].
rewrite (@prob_by_counting _ _ w 20 _ _ 352); [|by move=> e /=; rewrite whole; field|by vm_compute].
rewrite (@prob_by_counting _ _ (w \o snd) 40 _ _ 1104);
  [|by move=> e /=; rewrite whole; field|by vm_compute].
by field.
Qed.

Theorem theorem_4_1_is_false_proved : theorem_4_1_is_false R.
Proof.
have range : half < 3%:R / 5%:R <= (1 : R).
  rewrite ltr_pdivlMr ?ltr0n // ltr_pdivrMl ?ltr0n // ler_pdivrMr ?ltr0n //.
  by rewrite mul1r -natrM ltr_nat ler_nat.
have [M [M' [sym sym' one two value]]] := theorem_4_1_counterexample_proved.
move=> /(_ _ 2%N range isT)[gamma gamma_gt0 /(_ M M' sym sym' one)]; rewrite two value => /(_ isT).
by rewrite lt_gtF // ltr_pwDr // ler_pdivrMr ?ltr0n // mul1r ler_nat.
Qed.

(** * The chance that a model with one parent fits *)

Definition fit_formula N pr :=
  (pr ^+ N + (1 - pr) ^+ N) * (1 - 2%:R * half ^+ N) + 2%:R * half ^+ N + 0 ^+ N.

(** Inclusion and exclusion over the entries that the table lacks. *)
Lemma fits_one_parent N M : parents M = 1%N -> theta M 1 = 1 - theta M 0 ->
  fits N M = fit_formula N (theta M 0).
Proof.
move=> one mirrored; have two_cells : cells M = [:: 0; 1]%N by rewrite /cells one.
pose lacks (es : table) t : R := (all (fun e => e \notin t) es)%:R.
pose p := theta M 0.
have lacking es x : prob (entry_law M) (fun e => e \notin es) = x ->
    mean (draws (entry_law M) N) (lacks es) = x ^+ N.
  move=> <-; rewrite -prob_all; apply: eq_mean => t.
  by rewrite /lacks !all_predC has_sym.
pose a := (0%N, true); pose b := (0%N, false); pose c := (1%N, true); pose d := (1%N, false).
rewrite /fits /prob (@eq_mean _ _ _ _ (fun t =>
  lacks [:: a; c] t + lacks [:: a; d] t + lacks [:: b; c] t + lacks [:: b; d] t
  + lacks [:: a; b; c; d] t
  - (lacks [:: a; b; c] t + lacks [:: a; b; d] t + lacks [:: a; c; d] t + lacks [:: b; c; d] t)));
    last first.
  move=> t; apply/esym/(canLR (addrK _)); rewrite /lacks /pure two_cells -!natrD /=.
  by case: (a \in t); case: (b \in t); case: (c \in t); case: (d \in t).
rewrite mean_sub !mean_add (lacking [:: a; c] half) ?(lacking [:: b; d] half).
rewrite ?(lacking [:: a; d] (1 - p)) ?(lacking [:: b; c] p) ?(lacking [:: a; b; c; d] 0).
rewrite ?(lacking [:: a; b; c] (p * half)) ?(lacking [:: a; b; d] ((1 - p) * half)).
rewrite ?(lacking [:: a; c; d] ((1 - p) * half)) ?(lacking [:: b; c; d] (p * half)).
  rewrite /fit_formula !exprMn -/p.
  by move: (p ^+ N) ((1 - p) ^+ N) (half ^+ N) (0 ^+ N) => x y z w; ring.
all: by rewrite /prob /mean /= two_cells !big_cons big_nil /= ?mirrored -/p; field.
Qed.

Lemma fits_symmetric N pr M : parents M = 1%N -> symmetric pr M -> fits N M = fit_formula N pr.
Proof.
move=> one sym; rewrite fits_one_parent //.
  have [|->|->] // := sym.1 0%N; first by rewrite mem_cells one.
  by rewrite /fit_formula subKr [_ + pr ^+ N]addrC.
have := mean_symmetric id sym; rewrite mean_uniform /cells one big_cons big_seq1 => /(mulIf _).
by rewrite invr_eq0 pnatr_eq0 [pr + _]addrC subrK => /(_ isT) <-; rewrite addrC addKr.
Qed.

(** Beside a symmetric truth, a random model sees the labels of a fair coin. *)
Lemma random_fits N pr M M' : parents M = 1%N -> symmetric pr M' ->
  prob (draws (pair_law M M') N) (fun s => pure M (random_table s)) = fit_formula N half.
Proof.
move=> one sym; pose coin := Model (parents M) (fun=> half).
rewrite -[RHS](@fits_one_parent N coin) /= ?half_complement //.
apply: (@draws_image _ _ _ _ _ _ _ N (fun t => (pure M t)%:R)) => f.
rewrite mean_product [RHS]mean_entry; apply: eq_mean => c; rewrite mean_entry mean_label /=.
under eq_mean do rewrite mean_label /=.
move: (f (c, true)) (f (c, false)) => yes no.
by rewrite (mean_symmetric (fun x => x * yes + (1 - x) * no) sym); field.
Qed.

Lemma double_half_power N : 2%:R * half ^+ N.+1 = half ^+ N.
Proof. by rewrite exprS mulVKf ?pnatr_eq0. Qed.

Lemma fit_formula_gt0 N pr : 0 <= pr <= 1 -> 0 < fit_formula N pr.
Proof.
case/andP=> pr_ge0 pr_le1; case: N => [|N].
  by rewrite (_ : fit_formula 0 pr = 1) ?ltr01 // /fit_formula; ring.
rewrite /fit_formula expr0n addr0 double_half_power ltr_wpDl ?exprn_gt0 ?half_gt0 //.
rewrite mulr_ge0 // ?subr_ge0 ?exprn_ile1 ?addr_ge0 ?exprn_ge0 ?subr_ge0 //.
  exact/ltW/half_gt0.
exact/ltW/half_lt1.
Qed.

(** pr^N + (1 - pr)^N is least at 1/2: each further row more than halves it. *)
Lemma powers_convex N pr : half < pr <= 1 -> half ^+ N.+1 < pr ^+ N.+2 + (1 - pr) ^+ N.+2.
Proof.
case/andP=> above pr_le1; pose s n := pr ^+ n + (1 - pr) ^+ n.
have miss_lt : 1 - pr < pr by rewrite (lt_trans _ above) // -half_complement ltrD2l ltrN2.
have step n : half * s n.+1 < s n.+2.
  rewrite -subr_gt0 (_ : _ - _ = (pr - half) * (pr ^+ n.+1 - (1 - pr) ^+ n.+1)).
    by rewrite mulr_gt0 // subr_gt0 // ltrXn2r ?subr_ge0.
  by rewrite /s !exprS; field.
elim: N => [|N IH]; [apply: le_lt_trans (step 0%N) | apply: lt_trans (step N.+1)].
  by rewrite /s !expr1 addrC subrK mulr1.
by rewrite exprS ltr_pM2l ?half_gt0.
Qed.

Lemma truth_fits_better N pr :
  half < pr <= 1 -> (2 <= N)%N -> fit_formula N half < fit_formula N pr.
Proof.
case: N => [|[|N]] // informative _; rewrite /fit_formula !ltrD2r half_complement.
rewrite -mulr2n -[_ ^+ _ *+ 2]mulr_natl double_half_power ltr_pM2r ?powers_convex //.
by rewrite subr_gt0 exprn_ilt1 ?half_lt1 // ltW ?half_gt0.
Qed.

(** * A model with many cells nearly always fits *)

Section Collisions.
Variables (T : eqType) (D : law R T) (entry : T -> nat * bool) (M : model R).
Hypotheses (D_normalized : normalized D) (D_nonnegative : nonnegative D).
Hypothesis uniform_cells : forall f, mean D (fun x => f (entry x).1) = mean (cell_law M) f.

Lemma lands_in (used : seq nat) :
  prob D (fun x => (entry x).1 \in used) <= (size used)%:R * half ^+ parents M.
Proof.
rewrite /prob (uniform_cells (fun c => (c \in used)%:R)) -/(prob _ _) prob_uniform size_cells.
rewrite exprVn -natrX ler_wpM2r ?invr_ge0 ?ler0n // ler_nat -size_filter.
by rewrite uniq_leq_size ?filter_uniq // => c; rewrite mem_filter => /andP[].
Qed.

Lemma collision_bound N :
  prob (draws D N) (fun s => ~~ uniq [seq (entry x).1 | x <- s]) <= 'C(N, 2)%:R * half ^+ parents M.
Proof.
elim: N => [|N IH]; first by rewrite /prob mean_no_draws mul0r.
rewrite /prob mean_first_draw mean_swap binS bin1 natrD mulrDl.
apply: le_trans (lerD IH (lexx _)).
rewrite -[_ * _](mean_constant _ (draws_normalized N D_normalized)) -mean_add.
apply: mean_le => [|s /drawn[<- _]]; first exact: draws_nonnegative.
rewrite -(size_map (fun x => (entry x).1)); apply: le_trans (lerD (lexx _) (lands_in _)).
rewrite -[X in _ <= X + _](mean_constant _ D_normalized) -mean_add; apply: mean_le => // x _.
by rewrite -natrD ler_nat /=; case: (_ \in _); case: (uniq _).
Qed.

Lemma apart_is_pure t : uniq (unzip1 t) -> pure M t.
Proof.
move=> apart; apply: pure_if => c; elim: t apart => // e t IH /= /andP[new /IH apart].
rewrite !inE => /orP[/eqP first|yes] /orP[/eqP second|no]; last exact: apart.
- by move: second; rewrite -first.
- by move: new; rewrite -first (map_f fst no).
- by move: new; rewrite -second (map_f fst yes).
Qed.

(** Asking also that M fit takes little from the chance of any event. *)
Lemma fitting_costs_little N (E : pred (seq T)) :
  `|prob (draws D N) (fun s => E s && pure M (map entry s)) - prob (draws D N) E|
  <= 'C(N, 2)%:R * half ^+ parents M.
Proof.
have ge0 := @draws_nonnegative _ _ _ N D_nonnegative.
rewrite (prob_split _ (fun s => pure M (map entry s)) E) opprD addNKr normrN ger0_norm ?prob_ge0 //.
apply: le_trans (collision_bound N); apply: prob_le => // s _ /andP[_]; apply: contra => apart.
by rewrite apart_is_pure // /unzip1 -map_comp.
Qed.
End Collisions.

(** * The limits as k' grows *)

Section LargeRival.
Variables (pr : R) (N : nat).
Hypothesis informative : half < pr <= 1.

(** P holds of every pair of the theorem in which M' has enough parents. *)
Definition for_large_pairs (P : model R * model R -> Prop) := for_large (fun k' => forall M M',
  symmetric pr M -> symmetric pr M' -> parents M = 1%N -> parents M' = k' -> P (M, M')).

Lemma pairs_filter : is_filter for_large_pairs.
Proof.
split=> [P always|P Q S p q both]; first by exists 0%N.
by apply: (near_both large_filter p q) => k' pk qk M M' *; apply: both; [apply: pk | apply: qk].
Qed.

Lemma pr_range : 0 <= pr <= 1.
Proof. by case/andP: informative => /(lt_trans (half_gt0 R))/ltW ->. Qed.

Let symmetric_valid M : symmetric pr M -> valid M.
Proof. by case=> /(two_valued_valid pr_range). Qed.

Lemma tends_by_collisions (f : model R * model R -> R) limit :
  (forall M M', symmetric pr M -> symmetric pr M' -> parents M = 1%N ->
     `|f (M, M') - limit| <= 'C(N, 2)%:R * half ^+ parents M') ->
  tends for_large_pairs f limit.
Proof.
move=> bound; have half_ge0 := ltW (half_gt0 R).
apply: (@tends_dominated _ _ _ pairs_filter 'C(N, 2)%:R _ (fun p => half ^+ parents p.2) _ 0).
  move=> e e_gt0.
  have [|start close] := @powers_vanish _ half _ e e_gt0; first by rewrite half_ge0 half_lt1.
  by exists start => k' /close ? M M' _ _ _ /= ->.
by exists 0%N => k' _ M M' *; rewrite subr0 [X in _ * X]ger0_norm ?exprn_ge0 // bound.
Qed.

Lemma entry_cells M f : mean (entry_law M) (fun e => f e.1) = mean (cell_law M) f.
Proof. by rewrite mean_entry; apply: eq_mean => c /=; rewrite mean_constant. Qed.

Lemma simple_fits : tends for_large_pairs (fun p => fits N p.1) (fit_formula N pr).
Proof.
apply: (tends_near_equal pairs_filter (tends_constant pairs_filter _)).
by exists 0%N => k' _ M M' *; apply: fits_symmetric.
Qed.

Lemma complex_fits : tends for_large_pairs (fun p => fits N p.2) 1.
Proof.
apply: tends_by_collisions => M M' _ /symmetric_valid ok _.
have := @fitting_costs_little _ _ id M' (entry_normalized M') (entry_nonnegative ok)
  (entry_cells M') N predT.
by rewrite [prob _ predT]draws_normalized //; under eq_prob do rewrite map_id.
Qed.

Lemma both_fit_when_complex_is_true :
  tends for_large_pairs (fun p => both_fit N p.1 p.2) (fit_formula N half).
Proof.
apply: tends_by_collisions => M M' _ sym one; rewrite -(random_fits N one sym).
have ok := symmetric_valid sym.
apply: fitting_costs_little => [||f]; [exact: pair_normalized | exact: pair_nonnegative |].
by rewrite mean_product /= mean_constant // entry_cells.
Qed.

Lemma both_fit_when_simple_is_true :
  tends for_large_pairs (fun p => both_fit N p.2 p.1) (fit_formula N pr).
Proof.
apply: tends_by_collisions => M M' sym _ one; rewrite -(fits_symmetric N one sym).
have ok := symmetric_valid sym.
have -> : fits N M = prob (draws (pair_law M' M) N) (fun s => pure M (unzip2 s)).
  apply/esym/(@draws_image _ _ _ _ _ snd _ N (fun t => (pure M t)%:R)) => f.
  by rewrite mean_product /= mean_constant.
rewrite /both_fit; under eq_prob do rewrite andbC.
apply: fitting_costs_little => [||f]; [exact: pair_normalized | exact: pair_nonnegative |].
by rewrite mean_product; apply: eq_mean => c /=; rewrite mean_constant.
Qed.
End LargeRival.

Theorem theorem_4_1_limit_proved : theorem_4_1_limit R.
Proof.
move=> pr N epsilon informative; have filter := pairs_filter pr.
have positive := fit_formula_gt0 N (pr_range informative).
suff : tends (for_large_pairs pr) (fun p => ratio ER N p.2 p.1 0 0) 1 by apply.
apply: (tends_equal filter) (fun p => ratio_at_zero N p.2 p.1).
rewrite -(mulfK (lt0r_neq0 positive) 1).
apply: (tends_div filter _ (both_fit_when_simple_is_true N informative) positive).
exact: (tends_mul filter (complex_fits N informative) (simple_fits pr N)).
Qed.

(** R tends to the marginal ratio, which exceeds 1. Half of the excess serves as gamma. *)
Theorem theorem_4_1_for_large_k_proved : theorem_4_1_for_large_k R.
Proof.
move=> pr N informative two_rows; have filter := pairs_filter pr.
have positive : 0 < fit_formula N half by rewrite fit_formula_gt0 // !ltW ?half_gt0 ?half_lt1.
have limit : tends (for_large_pairs pr) (fun p => ratio ER N p.1 p.2 0 0)
                   (fit_formula N pr * 1 / fit_formula N half).
  apply: (tends_equal filter) (fun p => ratio_at_zero N p.1 p.2).
  apply: (tends_div filter _ (both_fit_when_complex_is_true N informative) positive).
  exact: (tends_mul filter (simple_fits pr N) (complex_fits N informative)).
have /midf_lt[] : 1 < fit_formula N pr * 1 / fit_formula N half.
  by rewrite ltr_pdivlMr // mul1r mulr1 truth_fits_better.
move: (_ / 2%:R) => middle above /(tends_above filter limit) large.
by exists (middle - 1); rewrite ?subr_gt0 // addrC subrK.
Qed.

End ApparentError.
