(** Section 5: the order of the CDFs, the chance S(W) of selecting the truth, and oversearch. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Rows Likelihood.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Selection.
Variable R : archiRealFieldType.
Implicit Types (pr v a b : R) (f : nat -> R).
Local Notation half := (2%:R^-1 : R).

Let half_inside : 0 < half < 1. Proof. by rewrite half_gt0 half_lt1. Qed.

Lemma sum_lt_sum n f g k : (forall h, (h < n)%N -> f h <= g h) -> (k < n)%N -> f k < g k ->
  \sum_(0 <= h < n) f h < \sum_(0 <= h < n) g h.
Proof.
move=> below kn strict.
rewrite !big_mkord (bigD1 (Ordinal kn)) // [X in _ < X](bigD1 (Ordinal kn)) //=.
by apply: ltr_leD strict _; apply: ler_sum => h _; apply: below.
Qed.

(** * Theorem 5.1 *)

Definition falling n f := forall h, (h < n)%N -> f h.+1 <= f h.

Lemma falls_somewhere n f : f n < f 0%N -> exists2 h, (h < n)%N & f h.+1 < f h.
Proof.
elim: n => [|n IH]; first by rewrite ltxx.
case: (ltP (f n.+1) (f n)) => [? _|rises /(le_lt_trans rises)/IH[h /ltnW ? ?]]; first by exists n.
by exists h.
Qed.

Section Dominance.
Variables a b : R.
Hypotheses (b_gt0 : 0 < b) (b_lt_a : b < a) (a_le1 : a <= 1).
Local Notation B p := (binomial_sum p (1 - p)).

Let weight_gt0 n h : (h <= n)%N -> 0 < binomial_chance n h b.
Proof. by apply: binomial_gt0; rewrite b_gt0 (lt_le_trans b_lt_a). Qed.

(** Raising the first trial's chance from b to a moves a - b of the mass from f(h) to f(h + 1). *)
Lemma dominance_step n f :
  B a n f <= B b n f -> B a n (fun h => f h.+1) <= B b n (fun h => f h.+1) ->
  B a n.+1 f <= B b n.+1 f - (a - b) * (B b n f - B b n (fun h => f h.+1)).
Proof.
move=> miss hit; rewrite !binomial_sum_step; move: (B b n f) miss => x miss;
  move: (B b n _) hit => y hit.
have -> : b * y + (1 - b) * x - (a - b) * (x - y) = a * y + (1 - a) * x by ring.
by rewrite lerD // ler_wpM2l ?subr_ge0 // ltW // (lt_trans b_gt0).
Qed.

Lemma dominance n f : falling n f -> B a n f <= B b n f.
Proof.
elim: n f => [|n IH] f falls; first by rewrite !binomial_sum_0.
apply: le_trans (dominance_step (IH _ _) (IH _ _)) _ => [h /ltnW/falls|h ?|] //; first exact: falls.
rewrite gerDl oppr_le0 mulr_ge0 // subr_ge0 ?(ltW b_lt_a) //.
by apply: ler_sum_nat => h /andP[_ hn]; rewrite ler_pM2l ?falls //; apply: weight_gt0.
Qed.

Lemma strict_dominance n f : falling n f -> f n < f 0%N -> B a n f < B b n f.
Proof.
move=> falls /falls_somewhere[k]; case: n falls => // n falls kn strict.
apply: le_lt_trans (dominance_step (dominance _) (dominance _)) _ => [h /ltnW/falls|h ?|] //.
  exact: falls.
rewrite gtrDl oppr_lt0 mulr_gt0 // subr_gt0 //.
apply: (sum_lt_sum _ kn) => [h hn|]; first by rewrite ler_pM2l ?falls //; apply: weight_gt0.
by rewrite ltr_pM2l //; apply: weight_gt0.
Qed.
End Dominance.

Theorem theorem_5_1_proved : theorem_5_1 R.
Proof.
move=> space truth i pr N sym inside random informative CDF.
have i_sym : symmetric pr (model_at space i).
  by apply: sym; move: random; rewrite mem_others => /andP[].
pose at_most H v := v <= level pr N H.
have true_CDF H : CDF truth H = _ := true_chance_of inside N (at_most H) (sym _ inside).1.
have random_CDF H : CDF i H = _ := random_chance_of N (at_most H) random i_sym.
have top a : trials a pr N (fun v => (at_most N v)%:R) = 1.
  rewrite -[RHS](trials_constant a pr N); apply: eq_binomial_sum => h hN.
  by rewrite /at_most level_le ?hN ?leqnn.
split=> [H HN|]; rewrite true_CDF random_CDF ?top //; have /andP[above pr_le1] := informative.
apply: (strict_dominance (half_gt0 R) above pr_le1) => [h hN|].
  rewrite ler_nat /at_most; case: (leP (level pr N h.+1)) => // /(le_trans _) -> //.
  by rewrite level_le ?leqnSn.
by rewrite /at_most lt_geF ?level_lt ?level_top_gt0 ?HN ?leqnn // level_le ?ltr01 // (ltnW HN).
Qed.

(** * Theorem 5.2 *)

(** The chances that a random model has the likelihood v, and that it has less. *)
Definition tie pr N v := trials half pr N (fun w => (w == v)%:R).
Definition lose pr N v := trials half pr N (fun w => (w < v)%R%:R).

(** The chance of winning against m rivals that each tie with chance a and lose with chance b. *)
Definition win a b m := binomial_sum a b m (fun ties => ties.+1%:R^-1).

Lemma winE a b m : a != 0 -> win a b m = m.+1%:R^-1 * (((b + a) ^+ m.+1 - b ^+ m.+1) / a).
Proof.
move=> a_neq0; rewrite exprDn big_ord_recl subn0 bin0 mulr1 mulr1n addrC addKr mulr_suml mulr_sumr.
rewrite /win /binomial_sum big_mkord; apply: eq_bigr => r _.
have binomials : 'C(m.+1, r.+1)%:R = m.+1%:R * 'C(m, r)%:R / r.+1%:R :> R.
  by rewrite -natrM (mul_bin_diag m.+1) mulnC natrM mulfK // pnatr_eq0.
rewrite lift0 subSS -[_ *+ 'C(m.+1, _)]mulr_natr binomials exprS.
move: (nat_of_ord r) => k; move: (a ^+ k) (b ^+ _) 'C(m, k) => x y c.
by field; rewrite a_neq0 -!(natrD _ 1) !pnatr_eq0.
Qed.

Section Contest.
Variables (space : seq (model R)) (truth : nat) (pr : R) (N : nat).
Hypothesis sym : all_symmetric (fun=> pr) space.
Local Notation L := (score space likelihood).

Lemma rival_symmetric i : i \in others space truth -> symmetric pr (model_at space i).
Proof. by rewrite mem_others => /andP[_ /sym]. Qed.

(** f of the number of ties with v, if no score beats v. *)
Definition unbeaten v f (vs : seq R) := if all (<= v) vs then f (count (pred1 v) vs) else 0.

Lemma unbeaten_cons v f w vs : unbeaten v f (w :: vs) =
  (w == v)%:R * unbeaten v (fun ties => f ties.+1) vs + (w < v)%R%:R * unbeaten v f vs.
Proof.
by rewrite /unbeaten /=; case: (ltgtP w v) => _; rewrite ?mul0r ?mul1r ?add0r ?addr0.
Qed.

Lemma mean_unbeaten v rivals f : uniq rivals -> {subset rivals <= others space truth} ->
  mean (draws (row_law space truth) N) (fun d => unbeaten v f [seq L j d | j <- rivals]) =
  binomial_sum (tie pr N v) (lose pr N v) (size rivals) f.
Proof.
elim: rivals f => [|i rivals IH] f /=.
  by rewrite binomial_sum_0 mean_constant //; apply: draws_normalized.
move=> /andP[new distinct] /allP/andP[random /allP rest].
rewrite (random_likelihood N (fun w vs => unbeaten v f (w :: vs))
  random (rival_symmetric random) new).
rewrite binomial_sum_step -!IH // -!binomial_sum_scale -big_split; apply: eq_bigr => h _ /=.
by under eq_mean do rewrite unbeaten_cons; rewrite mean_add !mean_scale mulrDr.
Qed.

Lemma successE rivals : contest space truth rivals ->
  success space truth rivals N =
    trials pr pr N (fun v => win (tie pr N v) (lose pr N v) (size rivals)).
Proof.
move=> [inside distinct random]; pose share v := unbeaten v (fun ties => ties.+1%:R^-1).
under eq_trials do rewrite /win -mean_unbeaten //.
rewrite -(true_likelihood_among inside N share sym) // /success /success_by expectedE.
by apply: eq_mean => d; rewrite /share /unbeaten all_map count_map.
Qed.
End Contest.

(** The chance that a random model has fewer than H hits. *)
Definition fewer N H : R := \sum_(0 <= h < H) binomial_chance N h half.

Lemma fewer_step N H : fewer N H.+1 = fewer N H + binomial_chance N H half.
Proof. exact: big_nat_recr. Qed.

Lemma fewer_all N : fewer N N.+1 = 1.
Proof. by rewrite -(trials_constant half half N 1) (trials_indicator _ _ _ predT). Qed.

Lemma tie_and_lose pr N H : half < pr <= 1 -> (H <= N)%N -> 0 < level pr N H ->
  tie pr N (level pr N H) = binomial_chance N H half /\ lose pr N (level pr N H) = fewer N H.
Proof.
move=> informative HN positive; rewrite /tie /lose !trials_indicator sum_at_level //; split=> //.
rewrite /fewer (big_nat_widen _ _ _ _ _ (leqW HN)) !big_mkord; apply: eq_bigl => h.
by have [_ ->] := @level_order _ pr informative N h H (ltn_ord h) HN positive.
Qed.

Theorem theorem_5_2_in_binomials_proved : theorem_5_2_in_binomials R.
Proof.
move=> space truth rivals pr N sym fair informative /=; rewrite (successE N sym fair) mulr_sumr.
apply: eq_big_nat => H /andP[_ HN]; rewrite -/(level pr N H) -!/(fewer N _) add1n.
have := level_ge0 informative N H; rewrite le0r => /orP[/eqP zero|positive].
  by rewrite {1}/binomial_chance zero !(mulr0, mul0r).
have [-> ->] := @tie_and_lose pr N H informative HN positive.
rewrite winE ?gt_eqF ?binomial_gt0 // -fewer_step -/(binomial_chance N H pr).
by rewrite mulrCA; congr (_ * _); rewrite mulrA mulrAC.
Qed.

(** At pr = 1/2 every model has the same likelihood. *)
Lemma trials_at_half a N (g : R -> R) : trials a half N g = g (2%:R ^- N).
Proof.
by rewrite -[RHS](trials_constant a half N); apply: eq_binomial_sum => h ?; rewrite level_half.
Qed.

Theorem theorem_5_2_proved : theorem_5_2 R.
Proof.
move=> space truth rivals i pr N sym fair random range W P a b; have [inside _ _] := fair.
have [two _] := sym _ inside; have i_sym := rival_symmetric sym random.
have aE H : a H = tie pr N (level pr N H) := random_chance_of N (pred1 _) random i_sym.
have bE H : (H <= N)%N -> b H = lose pr N (level pr N H).
  by rewrite /b => ->; apply: (random_chance_of N (fun w => w < _) random i_sym).
have b_top : b N.+1 = 1 by rewrite /b ltnn.
move: range; rewrite le_eqVlt; case: eqP => [at_half _|_ /= informative].
  have b_zero H : (H <= N)%N -> b H = 0.
    by move=> HN; rewrite bE // /lose -at_half trials_at_half level_half // ltxx.
  rewrite big_nat_recr //= big_nat big1 => [|H /andP[_ HN]];
    last by rewrite !b_zero ?subrr ?mulr0 // ltnW.
  rewrite /P (true_chance_of inside N (pred1 _) two) aE b_top b_zero // (successE N sym fair).
  rewrite /tie /lose -at_half !trials_at_half level_half //= eqxx ltxx winE ?oner_neq0 //.
  by rewrite !add0r !divr1 mul1r.
rewrite (theorem_5_2_in_binomials_proved N sym fair informative); congr (_ * _).
apply: eq_big_nat => H /andP[_ HN]; rewrite /P (theorem_3_2_proved N inside two informative).1 //.
have := level_ge0 informative N H; rewrite le0r => /orP[/eqP zero|positive].
  by rewrite [binomial_chance N H pr]/binomial_chance zero !(mulr0, mul0r).
rewrite aE (bE H) //; have [-> ->] := @tie_and_lose pr N H informative HN positive.
congr (_ * (_ ^+ _ - _)); rewrite -/(fewer N H.+1).
move: HN; rewrite ltnS leq_eqVlt => /orP[/eqP ->|HN]; first by rewrite b_top fewer_all.
have next : 0 < level pr N H.+1 by rewrite (lt_le_trans positive) // level_le ?leqnSn.
by rewrite bE //; have [_ ->] := tie_and_lose informative HN next.
Qed.

(** * Theorem 5.3 *)

Lemma summation_by_parts n (v B : nat -> R) :
  \sum_(0 <= h < n.+1) v h * (B h.+1 - B h) =
  v n * B n.+1 - v 0%N * B 0%N - \sum_(0 <= h < n) (v h.+1 - v h) * B h.+1.
Proof.
elim: n => [|n IH]; first by rewrite big_nat1 big_geq //; ring.
rewrite big_nat_recr //= IH big_nat_recr //=.
by move: (\sum_(0 <= h < n) _) => rest; ring.
Qed.

Lemma fewer_inside N H : (H < N)%N -> 0 < fewer N H.+1 < 1.
Proof.
have ge0 m n : (n <= N.+1)%N -> 0 <= \sum_(m <= h < n) binomial_chance N h half.
  move=> nN; rewrite big_nat; apply: sumr_ge0 => h /andP[_ hn].
  by rewrite ltW // binomial_gt0 // -ltnS (leq_trans hn).
move=> HN; apply/andP; split.
  by rewrite fewer_step ltr_wpDl ?binomial_gt0 ?ge0 ?leqW // ltnW.
rewrite -(fewer_all N) (fewer_step N N) ltr_pwDr ?binomial_gt0 //.
by rewrite /fewer (big_cat_nat _ _ _ _ HN) //= lerDl ge0.
Qed.

(** Only the powers of the chances [fewer], which lie between 0 and 1, depend on W. *)
Lemma PSelectE space truth rivals pr N :
  all_symmetric (fun=> pr) space -> contest space truth rivals -> half < pr <= 1 ->
  PSelect space truth rivals N = 2%:R ^+ N / (size space)%:R * (level pr N N -
    \sum_(0 <= h < N) (level pr N h.+1 - level pr N h) * fewer N h.+1 ^+ (size rivals).+1).
Proof.
move=> sym fair informative.
rewrite /PSelect (theorem_5_2_in_binomials_proved N sym fair informative).
have := summation_by_parts N (level pr N) (fun h => fewer N h ^+ (size rivals).+1).
rewrite fewer_all expr1n mulr1 [fewer N 0]big_geq // expr0n mulr0 subr0 => <-.
rewrite mulrACA -[LHS]mulrACA !mulr_sumr; apply: eq_big_nat => H /andP[_ HN].
rewrite -!/(fewer N _) binomial_half // /binomial_chance add1n; move: (_ ^+ _ - _) => step.
have [inside _ _] := fair; field.
by rewrite -(natrD _ 1) expf_neq0 ?pnatr_eq0 // -!lt0n bin_gt0 (HN : H <= N)%N
  (leq_ltn_trans _ inside).
Qed.

Theorem theorem_5_3_proved : theorem_5_3 R.
Proof.
move=> space truth few many pr [|N] // sym few_fair many_fair informative _ more.
have [inside _ _] := few_fair; rewrite !(PSelectE _ sym) //.
rewrite ltr_pM2l ?divr_gt0 ?exprn_gt0 ?ltr0n ?(leq_ltn_trans _ inside) // ltrD2l ltrN2.
have power_falls h : (h < N.+1)%N ->
  fewer N.+1 h.+1 ^+ (size many).+1 < fewer N.+1 h.+1 ^+ (size few).+1.
  by move=> /fewer_inside/andP[? ?]; rewrite ltr_iXn2l.
apply: (sum_lt_sum _ (ltnSn N)) => [h hN|].
  by rewrite ler_wpM2l ?(ltW (power_falls h hN)) // subr_ge0 level_le ?leqnSn.
by rewrite ltr_pM2l ?power_falls // subr_gt0 level_lt ?level_top_gt0 ?ltnSn.
Qed.

End Selection.
