(** Theorems 4.2 and 4.3, and Lemma 4.2: BD's evaluation ratio at pr = 1.

    Let M be random and M' true. A row is then a uniform pair of cells, and the cell of M' fixes
    its label. If the occupied cells of M' all have one label, M is pure for nothing: that is the
    corrected product. Otherwise a pure M leaves out one of the y * y' pairs of occupied cells,
    whose chance vanishes faster than that of the two scores: that is the paper's epsilon. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Rows Limits Occupancy Products.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Dirichlet.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (t : table).

Lemma inverse_power_inj m n : (2%:R ^- m == 2%:R ^- n :> R) = (m == n).
Proof. by rewrite (inj_eq invr_inj) -!natrX eqr_nat eqn_exp2l. Qed.

Lemma BD0_score M t y : (BD0 M t == 2%:R ^- y) = pure M t && (distinct (cells M) (unzip1 t) == y).
Proof.
rewrite /BD0; case: (pure M t); first exact: inverse_power_inj.
by rewrite lt_eqF // invr_gt0 exprn_gt0 ?ltr0n.
Qed.

(** * A true model with pr = 1 *)

Definition class M c : bool := theta M c == 1.
Definition labelled M (cs : seq nat) : table := [seq (c, class M c) | c <- cs].

Lemma noiseless_entry M f :
  symmetric 1 M -> mean (entry_law M) f = mean (cell_law M) (fun c => f (c, class M c)).
Proof.
move=> [two _]; rewrite mean_entry; apply: eq_mean_in => c /two; rewrite mean_label /class.
by case=> ->; rewrite ?subrr ?eqxx ?[0 == _]eq_sym ?oner_eq0 ?subr0 mul0r mul1r ?addr0 ?add0r.
Qed.

Lemma true_score M cs y : (BD0 M (labelled M cs) == 2%:R ^- y) = (distinct (cells M) cs == y).
Proof.
rewrite BD0_score /unzip1 -map_comp map_id pure_if // => c.
by move=> /mapP[c1 _ [-> yes]] /mapP[c2 _ [<-]]; rewrite -yes.
Qed.

Lemma true_chanceE M N y :
  symmetric 1 M -> true_chance BD0 N M (2%:R ^- y) = occupancy R (cells M) N y.
Proof.
move=> sym; rewrite /true_chance /prob -(draws_image (fun f => esym (noiseless_entry f sym))).
by apply: eq_mean => cs; rewrite true_score.
Qed.

Lemma classes_equal M :
  symmetric 1 M -> count (predC (class M)) (cells M) = count (class M) (cells M).
Proof.
move=> [two ->]; apply: eq_in_count => c /two; rewrite /= /class subrr.
by case=> ->; rewrite eqxx ?[0 == _]eq_sym oner_eq0.
Qed.

Lemma class_size M : symmetric 1 M -> (2 ^ parents M = 2 * count (class M) (cells M))%N.
Proof.
by move=> sym; rewrite -size_cells -(count_predC (class M)) classes_equal // addnn mul2n.
Qed.

Definition one_class M (cs : seq nat) := all (class M) cs || all (predC (class M)) cs.

Lemma one_class_chance M N y : symmetric 1 M -> (0 < y <= 2 ^ parents M)%N ->
  prob (draws (cell_law M) N) (fun cs => one_class M cs && (distinct (cells M) cs == y)) =
  corrected_product R (2 ^ parents M) y * occupancy R (cells M) N y.
Proof.
move=> sym range; pose within A cs : R := (all A cs && (distinct (cells M) cs == y))%:R.
rewrite /prob (@eq_mean _ _ _ _ (fun cs => within (class M) cs + within (predC (class M)) cs)).
  rewrite mean_add ![mean _ _]prob_distinct_within // occupancyE // classes_equal // size_cells.
  rewrite class_size // in range *; rewrite !natrM !mulrA corrected_productE //.
  by rewrite -!mulrDl -mulr2n -[_ *+ 2]mulr_natl.
case=> [|c cs]; rewrite /within /one_class /=.
  by rewrite /distinct count_pred0; case: (y) range => //= *; rewrite addr0.
by case: (class M c); rewrite /= ?orbF ?addr0 ?add0r.
Qed.

(** * A random M beside it *)

Section Pair.
Variables (M M' : model R) (y y' : nat).
Hypotheses (sym : symmetric 1 M) (sym' : symmetric 1 M').
Hypotheses (y_range : (0 < y <= 2 ^ parents M)%N) (y'_range : (0 < y' <= 2 ^ parents M')%N).
Implicit Type s : seq (nat * nat).

Definition grid := [seq (c, c') | c <- cells M, c' <- cells M'].
Definition seen_by_M s : table := [seq (p.1, class M' p.2) | p <- s].
Definition occupies s :=
  (distinct (cells M) (unzip1 s) == y) && (distinct (cells M') (unzip2 s) == y').
(** M is pure although the labels are mixed. *)
Definition lucky s := pure M (seen_by_M s) && occupies s && ~~ one_class M' (unzip2 s).
Local Notation sample N := (draws (@uniform R _ grid) N).

Lemma grid_uniq : uniq grid.
Proof using. by apply: allpairs_uniq => // -[? ?] [? ?]. Qed.

Lemma pair_chanceE N : pair_chance BD0 N M M' (2%:R ^- y) (2%:R ^- y') =
  prob (sample N) (fun s => pure M (seen_by_M s) && occupies s).
Proof using sym'.
rewrite /pair_chance /prob
  -(@draws_image _ _ _ (uniform grid) _ (fun p => (p.1, (p.2, class M' p.2)))).
  apply: eq_mean => s; rewrite /occupies -(true_score M') BD0_score andbA.
  by rewrite /random_table /labelled /unzip1 /unzip2 -!map_comp.
by move=> f; rewrite mean_uniform_pairs !mean_product; apply: eq_mean => c; rewrite noiseless_entry.
Qed.

Lemma columns_independent N (E E' : pred (seq nat)) :
  prob (sample N) (fun s => E (unzip1 s) && E' (unzip2 s)) =
  prob (draws (cell_law M) N) E * prob (draws (cell_law M') N) E'.
Proof using.
rewrite -mean_scale_right; under [RHS]eq_mean do rewrite -mean_scale.
rewrite -draws_of_pairs -(@draws_image _ _ _ (uniform grid) _ id (mean_uniform_pairs _ _)).
by apply: eq_mean => s; rewrite map_id indicator_and.
Qed.

Lemma one_class_pure s : one_class M' (unzip2 s) -> pure M (seen_by_M s).
Proof using.
move=> same; apply: pure_if => c.
move=> /mapP[p /(map_f snd) p_in [_ yes]] /mapP[p' /(map_f snd) p'_in [_ no]].
by case/orP: same => /allP same; [move: (same _ p'_in) | move: (same _ p_in)];
  rewrite /= -?yes -?no.
Qed.

Definition epsilon N :=
  prob (sample N) lucky / (occupancy R (cells M) N y * occupancy R (cells M') N y').

Lemma scores_possible N : (y <= N)%N -> (y' <= N)%N ->
  0 < occupancy R (cells M) N y * occupancy R (cells M') N y'.
Proof using y_range y'_range.
case/andP: y_range y'_range => y_gt0 ? /andP[y'_gt0 ?] ? ?.
by rewrite mulr_gt0 ?occupancy_gt0 ?size_cells ?y_gt0 ?y'_gt0.
Qed.

Lemma denominatorE N : (y <= N)%N -> (y' <= N)%N ->
  (BD_ratio M M' y y' N)^-1 = corrected_product R (2 ^ parents M') y' + epsilon N.
Proof using All.
move=> enough enough'; rewrite /BD_ratio ratioE invf_div !true_chanceE // pair_chanceE.
rewrite (prob_split _ (fun s => one_class M' (unzip2 s))) mulrDl; congr (_ + _).
apply: (canLR (mulfK (lt0r_neq0 (scores_possible enough enough')))).
rewrite mulrCA -one_class_chance // -columns_independent; apply: eq_prob => s.
by case: (boolP (one_class _ _)) => [/one_class_pure ->|]; rewrite ?andbF ?andbT.
Qed.

(** Take rows (a, b) and (a', b') with different labels. A pure M rules out the row (a, b'). *)
Lemma lucky_misses_a_pair s : {subset s <= grid} -> lucky s -> (distinct grid s < y * y')%N.
Proof using.
move=> inside /andP[/andP[is_pure /andP[/eqP <- /eqP <-]]].
rewrite negb_or -!has_predC !has_map => /andP[/hasP[p p_in /= no] /hasP[p' p'_in /= /negPn yes]].
have in_cells q : q \in s -> q.1 \in cells M /\ q.2 \in cells M'.
  by move/inside/allpairsP => [[? ?] [? ? ->]].
have missing : (p.1, p'.2) \notin s.
  apply/negP => crossed; have /allP/(_ _ (in_cells p p_in).1) := is_pure.
  have := map_f (fun p => (p.1, class M' p.2)) crossed.
  have := map_f (fun p => (p.1, class M' p.2)) p_in.
  by rewrite /= yes (negbTE no) => -> ->.
rewrite /distinct -!size_filter -(size_allpairs pair).
apply: (@uniq_leq_size _ ((p.1, p'.2) :: _)).
  by rewrite /= mem_filter (negbTE missing) filter_uniq // grid_uniq.
have crossing q q' : q \in s -> q' \in s -> (q.1, q'.2) \in
    [seq (c, c') | c <- [seq c <- cells M | c \in unzip1 s],
                   c' <- [seq c <- cells M' | c \in unzip2 s]].
  move=> q_in q'_in; apply: allpairs_f; rewrite mem_filter map_f //.
    exact: (in_cells q q_in).1.
  exact: (in_cells q' q'_in).2.
move=> [a b]; rewrite inE mem_filter => /orP[/eqP ->|/andP[q_in _]]; first exact: crossing.
exact: (crossing _ _ q_in q_in).
Qed.

Lemma epsilon_vanishes : tends for_large epsilon 0.
Proof using y_range y'_range.
case/andP: y_range y'_range => y_gt0 small /andP[y'_gt0 small'].
have yy_gt0 : (0 < y * y')%N by rewrite muln_gt0 y_gt0.
pose z := (y * y').-1; pose rate : R := z%:R / (y * y')%:R.
have rate_ge0 : 0 <= rate by rewrite divr_ge0 ?ler0n.
have rate_lt1 : rate < 1 by rewrite ltr_pdivrMr ?ltr0n // mul1r ltr_nat prednK.
(* The lucky datasets' chance falls like z^N, and that of the two scores like (y * y')^N. *)
have [C few] := few_distinct R grid_uniq z.
apply: (@tends_dominated _ _ _ large_filter (`|C| * ((y ^ y)%:R * (y' ^ y')%:R))
  _ (fun N => rate ^+ N) _ 0).
  by apply: powers_vanish; rewrite rate_ge0.
exists (maxn y y') => N; rewrite geq_max => /andP[enough enough'].
have possible := scores_possible enough enough'.
have ge0 : nonnegative (sample N) by apply/draws_nonnegative/uniform_nonnegative.
rewrite !subr0 (ger0_norm (exprn_ge0 _ rate_ge0)) [`|epsilon N|]ger0_norm ?divr_ge0 ?prob_ge0
  ?(ltW possible) //.
rewrite ler_pdivrMr //.
apply: (@le_trans _ _ (`|C| * (z%:R / (size grid)%:R) ^+ N)).
  apply: le_trans (le_trans (few N) _);
    last by rewrite ler_wpM2r ?exprn_ge0 ?divr_ge0 ?ler0n ?ler_norm.
  by apply: prob_le => // s /drawn[_ inside] /(lucky_misses_a_pair inside);
    rewrite -(prednK yy_gt0).
have -> : z%:R / (size grid)%:R =
  rate * (y%:R / (size (cells M))%:R * (y'%:R / (size (cells M'))%:R)).
  by rewrite mulf_div -!natrM mulrA divfK ?size_allpairs // pnatr_eq0 -lt0n.
rewrite -2![X in _ <= X]mulrA ler_wpM2l // [X in _ <= X]mulrCA exprMn ler_wpM2l ?exprn_ge0 //.
rewrite exprMn [X in _ <= X]mulrACA ler_pM ?exprn_ge0 ?divr_ge0 ?ler0n //.
  by rewrite -ler_pdivrMl ?ltr0n ?expn_gt0 ?y_gt0 // occupancy_lower ?y_gt0 ?size_cells.
by rewrite -ler_pdivrMl ?ltr0n ?expn_gt0 ?y'_gt0 // occupancy_lower ?y'_gt0 ?size_cells.
Qed.

Lemma denominator_tends :
  tends for_large (fun N => (BD_ratio M M' y y' N)^-1) (corrected_product R (2 ^ parents M') y').
Proof using All.
have := tends_add large_filter
  (tends_constant large_filter (corrected_product R (2 ^ parents M') y')) epsilon_vanishes.
rewrite addr0 => /(tends_near_equal large_filter); apply.
by exists (maxn y y') => N; rewrite geq_max => /andP[]; apply: denominatorE.
Qed.

(** A lucky dataset: the first row has a label, and a cell of M, to itself. *)
Lemma lucky_exists N : (1 < y <= N)%N -> (1 < y' <= N)%N -> (2 * y' <= 2 ^ parents M')%N ->
  exists2 s, s \in outcomes (sample N) & lucky s.
Proof using sym' y_range.
move=> /andP[y_gt1 enough] /andP[y'_gt1 enough']; rewrite class_size // leq_pmul2l // => half.
(* Row i takes the i-th of y cells of M, and of the y' cells [used] of M', until they run out. *)
have range : (0 < y <= N)%N by rewrite ltnW.
have range' : (0 < y' <= N)%N by rewrite ltnW.
have /hasP[b b_in yes] : has (class M') (cells M') by rewrite has_count (leq_trans (ltnW y'_gt1)).
pose rest := take y'.-1 [seq c <- cells M' | ~~ class M' c]; pose used := b :: rest.
have in_rest c : c \in rest -> ~~ class M' c /\ c \in cells M'.
  by move/mem_take; rewrite mem_filter => /andP.
have size_used : size used = y'.
  by rewrite /= size_takel ?prednK ?(ltnW y'_gt1) // size_filter classes_equal //
    (leq_trans (leq_pred _)).
have used_in : {subset used <= cells M'} by move=> c /predU1P[->|/in_rest[]].
pose cell' i := nth 0%N used (minn i y'.-1).
have inside i : (minn i y'.-1 < size used)%N.
  by rewrite size_used gtn_min ltn_predL (ltnW y'_gt1) orbT.
have first_only i : class M' (cell' i) = (minn i y.-1 == 0%N).
  case: i => [|i]; first by rewrite /cell' !min0n.
  have := inside i.+1; rewrite /cell' -(subnKC y_gt1) -(subnKC y'_gt1) /= !minnSS /= ltnS.
  by move=> /(mem_nth 0%N)/in_rest[/negbTE].
pose s := [seq (minn i y.-1, cell' i) | i <- iota 0 N].
have columns : unzip1 s = spread y N /\ unzip2 s = map (nth 0%N used) (spread y' N).
  by rewrite /unzip1 /unzip2 -!map_comp.
have all_used : unzip2 s =i used.
  rewrite columns.2 -[X in _ =i X](mkseq_nth 0%N) size_used; apply: eq_mem_map => c.
  by rewrite mem_spread // mem_iota.
exists s.
  rewrite mem_sequences size_map size_iota eqxx; apply/allP => _ /mapP[i _ ->].
  apply: allpairs_f; last exact/used_in/mem_nth.
  by case/andP: y_range => y_gt0 small; rewrite mem_cells gtn_min prednK // small orbT.
rewrite /lucky /occupies columns.1 distinct_spread //; last by case/andP: y_range.
rewrite (distinct_members _ _ used_in all_used) ?size_used ?eqxx //; last first.
  by rewrite /= take_uniq ?filter_uniq // andbT; apply/negP => /in_rest[]; rewrite yes.
rewrite pure_if => [|c]; last first.
  rewrite /seen_by_M -map_comp => /mapP[i _ [-> one]] /mapP[j _ [same]].
  by rewrite !first_only -same in one *; rewrite -one.
rewrite /one_class !(eq_all_r all_used) /= yes /= orbF -has_predC; apply/hasP.
have other : nth 0%N rest 0 \in rest by rewrite mem_nth // -ltnS [(size rest).+1]size_used.
by exists (nth 0%N rest 0); last exact: (in_rest _ other).1.
Qed.
End Pair.

(** * The theorems *)

Lemma noiseless_ranges M M' y y' : noiseless_pair M M' y y' ->
  (0 < y <= 2 ^ parents M)%N /\ (0 < y' <= 2 ^ parents M')%N.
Proof.
case=> _ _ /andP[/ltnW -> ->] /andP[/ltnW -> range]; split=> //.
by rewrite (leq_trans _ range) ?leq_pmull.
Qed.

Lemma corrected_denominators y y' : denominators y y' (fun k' => corrected_product R (2 ^ k') y').
Proof.
by move=> M M' pair; have [? ?] := noiseless_ranges pair; case: pair => *; apply: denominator_tends.
Qed.

Theorem theorem_4_2_corrected_proved : theorem_4_2_corrected R.
Proof.
move=> M M' y y' pair; have [_ _ _ /andP[_ /(corrected_product_gt0 R) positive]] := pair.
apply: (tends_equal large_filter
  (tends_inverse large_filter (corrected_denominators pair) positive)).
by move=> N; rewrite invrK.
Qed.

Theorem theorem_4_2_epsilon_corrected_proved : theorem_4_2_epsilon_corrected R.
Proof.
move=> M M' y y' N pair enough enough'; have [range range'] := noiseless_ranges pair.
have [sym sym' /andP[y_gt1 _] /andP[y'_gt1 half]] := pair.
have product_gt0 := corrected_product_gt0 R half.
have epsilon_gt0 : 0 < epsilon M M' y y' N.
  have [||s possible is_lucky] := @lucky_exists M M' y y' sym' range N _ _ half;
    rewrite ?y_gt1 ?y'_gt1 //.
  rewrite divr_gt0 ?scores_possible //; apply: (prob_gt0 _ possible) => //.
    exact/draws_nonnegative/uniform_nonnegative.
  by apply: prodr_gt0 => p _; rewrite invr_gt0 ltr0n size_allpairs muln_gt0 !has_cells.
rewrite -[BD_ratio _ _ _ _ _]invrK denominatorE // invr_gt0 addr_gt0 //=.
by rewrite ltf_pV2 ?posrE ?addr_gt0 // ltrDl.
Qed.

Lemma alternating_pair k k' y y' : (0 < k)%N -> (0 < k')%N -> (1 < y <= 2 ^ k)%N ->
  (1 < y')%N -> (2 * y' <= 2 ^ k')%N ->
    noiseless_pair (alternating k (1 : R)) (alternating k' 1) y y'.
Proof. by move=> ? ? ? y'_gt1 ?; split; rewrite ?y'_gt1 //; apply: alternating_symmetric. Qed.

Let smallest := @alternating_pair 1 2 2 2 isT isT isT isT isT.

(** For k = 1, k' = 2 and y = y' = 2 the limit is 3, and the printed one is 4. *)
Theorem theorem_4_2_is_false_proved : theorem_4_2_is_false R.
Proof.
move=> /(_ _ _ _ _ smallest isT) /(limit_unique (theorem_4_2_corrected_proved smallest)).
rewrite /corrected_product /printed_product !big_nat1 -[(2 ^ _)%N]/4%N.
rewrite (_ : 4%:R / 2%:R - 1%:R = 1); last by field.
by rewrite !div1r !invrK -natrB // => /eqP; rewrite eqr_nat.
Qed.

Theorem theorem_4_2_epsilon_is_false_proved : theorem_4_2_epsilon_is_false R.
Proof.
move=> /(_ _ _ _ _ _ smallest isT (theorem_4_2_corrected_proved smallest))[N].
move=> /(_ N.+2 (leqW (leqnSn N))).
have /andP[_ below] := @theorem_4_2_epsilon_corrected_proved _ _ _ _ N.+2 smallest isT isT.
by rewrite lt_gtF.
Qed.

Theorem lemma_4_2_corrected_proved : lemma_4_2_corrected R.
Proof.
by move=> y y' ?; split;
  [apply: corrected_denominators | apply: corrected_product_rises | apply: printed_product_rises].
Qed.

Theorem lemma_4_2_at_two_cells_proved : lemma_4_2_at_two_cells R.
Proof.
move=> M M' y sym sym' /andP[/ltnW y_gt0 small] one.
have := @denominator_tends M M' y 2 sym sym'; rewrite y_gt0 one => /(_ small isT).
by rewrite /corrected_product big_nat1 divff ?pnatr_eq0 // subrr mul0r.
Qed.

(** For y = 2 and y' = 3 the limit is 1/4, and the printed one is 1/2. *)
Theorem lemma_4_2_is_false_proved : lemma_4_2_is_false R.
Proof.
have differ : 2%:R ^- (3 - 1) <> 2%:R ^- (2 - 1) :> R by apply/eqP; rewrite inverse_power_inj.
split=> /(_ 2%N 3%N isT isT); last by move/(limit_unique (@printed_product_rises R 3 isT).2).
move=> [D denominator]; apply: contra_not differ; apply: limit_unique.
apply: (tends_near_equal large_filter (@corrected_product_rises R 3 isT).2); exists 3%N => k' large.
have pair : noiseless_pair (alternating 1 (1 : R)) (alternating k' 1) 2 3.
  by apply: alternating_pair; rewrite ?(leq_trans _ large) // (@leq_trans (2 ^ 3)) ?leq_exp2l.
exact: limit_unique (denominator _ _ pair) (corrected_denominators pair).
Qed.

Theorem theorem_4_3_proved : theorem_4_3 R.
Proof.
move=> M M' y sym sym' /andP[_ more] y_gt1 half.
have half' : (2 * y <= 2 ^ parents M')%N by rewrite (leq_trans half) // leq_exp2l // ltnW.
have within q : (2 * y <= q)%N -> (y <= q)%N by apply: leq_trans; rewrite leq_pmull.
have pair : noiseless_pair M M' y y by split; rewrite // y_gt1 ?(within _ half).
have pair' : noiseless_pair M' M y y by split; rewrite // y_gt1 ?(within _ half').
apply: (tends_ordered large_filter (theorem_4_2_corrected_proved pair)
  (theorem_4_2_corrected_proved pair')).
by rewrite ltf_pV2 ?posrE ?corrected_product_gt0 // (corrected_product_rises R y_gt1).1.
Qed.

End Dirichlet.
