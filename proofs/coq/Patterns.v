(** A sum over datasets is a sum over count patterns, and so a coefficient of a product. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions MethodStatements Laws Rows Placements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma class_count_of_counts cs t :
  uniq cs -> within cs t -> count snd t = sumn (unzip1 (counts cs t)).
Proof.
move=> distinct inside; rewrite (permP (regrouped distinct inside)) count_flatten.
rewrite /unzip1 -!map_comp; congr sumn; apply: eq_map => c.
by rewrite /= count_cat !count_nseq mul1n addn0.
Qed.

Section Patterns.
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (M : model R).

(** * The multinomial weights *)

Lemma splits_by_factorials N n (g : nat -> nat -> R) : (n <= N)%N ->
  splits n g = n`!%:R *
    \sum_(i <- iota 0 N.+1) (i <= n)%N%:R * (g i (n - i)%N / (i`!%:R * (n - i)`!%:R)).
Proof.
move=> small; rewrite /splits (big_nat_widen _ _ N.+1) // big_mkcond mulr_sumr.
apply: eq_bigr => i _; rewrite /= ltnS; case: leqP => [within|_]; last by rewrite mul0r mulr0.
rewrite -(bin_fact within) !natrM mul1r; field.
by rewrite !pnatr_eq0 -!lt0n !fact_gt0.
Qed.

Definition pattern_weight (w : nat * bool -> R) cs (p : seq (nat * nat)) : R :=
  \prod_(x <- zip cs p) cell_weight (fun l => w (x.1, l)) x.2.1 x.2.2.

Lemma sum_is (i s n : nat) : ((i + s)%N == n) = (i <= n)%N && (s == n - i)%N.
Proof.
apply/eqP/andP => [<-|[? /eqP ->]]; last exact: subnKC.
by rewrite leq_addr addKn.
Qed.

Lemma placed_patterns w N cs a b (F : seq (nat * nat) -> R) : uniq cs -> (a <= N)%N -> (b <= N)%N ->
  placed w cs a b (fun t => F (counts cs t)) = a`!%:R * b`!%:R *
  \sum_(p <- choices (nseq (size cs) (count_pairs N)))
    (sumn (unzip1 p) == a)%:R * (sumn (unzip2 p) == b)%:R * (pattern_weight w cs p * F p).
Proof.
elim: cs a b F => [|c cs IH] a b F.
  rewrite placed_no_cells big_seq1 /pattern_weight big_nil.
  by case: a b => [|a] [|b]; rewrite /= ?(mul1r, mul0r, mulr0).
move=> /andP[new distinct] aN bN; rewrite placed_cell // (splits_by_factorials _ aN) -mulrA.
congr (_ * _); rewrite -[choices _]/[seq x :: p | x <- count_pairs N, p <- choices _].
rewrite big_allpairs_dep big_allpairs mulr_sumr; apply: eq_bigr => i _.
rewrite (splits_by_factorials _ bN) !(mulr_sumr, mulr_suml); apply: eq_bigr => j _.
rewrite (IH _ _ (fun p => F ((i, j) :: p))) ?(leq_trans (leq_subr _ _)) //.
rewrite !(mulr_sumr, mulr_suml); apply: eq_bigr => p _.
rewrite /= !sum_is !indicator_and /pattern_weight /= big_cons {2}/cell_weight /=.
move: (\prod_(_ <- _) _) (w _ ^+ i) (w _ ^+ j) => rest x y.
move: (nat_of_bool _) (nat_of_bool _) (nat_of_bool _) (nat_of_bool _) => t1 t2 t3 t4.
by field; rewrite !pnatr_eq0 -!lt0n !fact_gt0.
Qed.

Lemma true_patterns M N (F : seq (nat * nat) -> R) :
  mean (draws (entry_law M) N) (fun t => F (pattern_of M t)) =
  \sum_(p <- patterns M N) N`!%:R * pattern_weight (weight (entry_law M)) (cells M) p * F p.
Proof.
rewrite true_by_class_count => [|t t' same]; last by congr F; apply: perm_counts.
rewrite /splits big_nat; under eq_bigr => a /andP[_ aN].
  rewrite (@placed_patterns _ N) ?leq_subr // mulrA -!natrM bin_fact // mulr_sumr; over.
rewrite -big_nat exchange_big big_filter size_cells [RHS]big_mkcond; apply: eq_bigr => p _.
rewrite -mulr_sumr -mulr_suml sum_picks -indicator_and -sum_is addSn eqSS.
by case: (_ == N); rewrite ?mul1r ?mulrA // mulr0 !mul0r.
Qed.

(** * A random model sees what a true one with a constant theta would *)

Lemma class_chanceE M l : class_chance M l = mean (cell_law M) (fun c => label_chance M c l).
Proof. by rewrite mean_uniform size_cells. Qed.

Definition as_seen space truth i : model R := Model (parents (model_at space i))
  (fun c => if i == truth then theta (model_at space i) c
            else class_chance (model_at space truth) true).

Lemma class_chance_false M : 1 - class_chance M true = class_chance M false.
Proof. by rewrite !class_chanceE mean_sub mean_constant. Qed.

Lemma seen_weight space truth i c l :
  weight (entry_law (as_seen space truth i)) (c, l) = entry_chance space truth i c l.
Proof.
rewrite /= size_cells /entry_chance /label_chance /=.
by case: l; case: (i == truth); rewrite ?class_chance_false.
Qed.

Lemma seen_table space truth i N f : (truth < size space)%N -> (i < size space)%N ->
  expected space truth N (fun d => f (table_of i d)) =
  mean (draws (entry_law (as_seen space truth i)) N) f.
Proof.
move=> truth_inside inside; rewrite expectedE; apply: draws_image => g; rewrite /as_seen.
have [->|other] := eqVneq i truth; first by rewrite true_entry.
have random : i \in others space truth by rewrite mem_others other.
rewrite (redraw_row _ random) mean_swap mean_entry; apply: eq_mean => c.
under eq_mean do rewrite cell_with_cell eqxx.
rewrite (true_entry (fun e => g (c, e.2))) // mean_entry mean_label /= class_chance_false.
by rewrite !class_chanceE -!mean_scale_right -mean_add; apply: eq_mean => c'; rewrite mean_label.
Qed.

Theorem sum_over_patterns_proved : sum_over_patterns R.
Proof.
move=> space truth i N f truth_inside inside M weight_of.
rewrite (seen_table N (fun t => f (pattern_of M t))) // (true_patterns (as_seen space truth i)).
apply: eq_bigr => p _; congr (_ * _ * _); apply: eq_bigr => x _.
by rewrite /cell_weight !seen_weight.
Qed.

(** * The product over the cells *)

Section Product.
Variables (combine : R -> R -> R) (start : R) (score_of weight_of : nat -> nat -> nat -> R).

Definition pattern_score cs (p : seq (nat * nat)) :=
  \big[combine/start]_(x <- zip cs p) score_of x.1 x.2.1 x.2.2.

Lemma pattern_score_counts cs t : pattern_score cs (counts cs t) =
  \big[combine/start]_(c <- cs) score_of c (tally t c true) (tally t c false).
Proof. by rewrite /pattern_score; elim: cs => [|c cs IH]; rewrite ?big_nil //= !big_cons IH. Qed.

(** Multiplied out, the product has one term for each pattern. *)
Lemma multiplied_out pairs cs :
  \big[times combine/[:: (0%N, 0%N, start, 1)]]_(c <- cs)
    [seq (x.1, x.2, score_of c x.1 x.2, weight_of c x.1 x.2) | x <- pairs] =
  [seq (sumn (unzip1 p), sumn (unzip2 p), pattern_score cs p,
        \prod_(x <- zip cs p) weight_of x.1 x.2.1 x.2.2) | p <- choices (nseq (size cs) pairs)].
Proof.
rewrite /pattern_score; elim: cs => [|c cs IH]; first by rewrite /= !big_nil.
rewrite big_cons IH /times /= allpairs_mapl allpairs_mapr map_allpairs.
by apply: eq_allpairs => x p; rewrite /= !big_cons.
Qed.
End Product.

Theorem table_is_a_coefficient_proved : table_is_a_coefficient R.
Proof.
move=> space truth i N m v EV combine start cell_score truth_inside inside mN M by_cells.
pose f p : R := ((pattern_score combine start cell_score (cells M) p == v) &&
                 (sumn (unzip1 p) == m))%:R.
cbv zeta; transitivity (expected space truth N (fun d => f (pattern_of M (table_of i d)))).
  apply: eq_big_seq => d possible; have in_cells := table_within inside possible.
  rewrite /f pattern_score_counts -by_cells; first by rewrite -class_count_of_counts // count_map.
    by move: possible; rewrite size_map mem_sequences => /andP[/eqP].
  by move=> _ /mapP[e /(allP in_cells) ? ->].
rewrite sum_over_patterns_proved //.
rewrite (multiplied_out _ _ cell_score (fun c => cell_weight (entry_chance space truth i c))).
rewrite /coefficient big_map big_filter size_cells mulr_sumr big_mkcond [RHS]big_mkcond.
apply: eq_bigr => p _; rewrite /f /= !xpair_eqE -/M.
have [->|_] := eqVneq (sumn (unzip1 p)) m; last by rewrite andbF mulr0 if_same.
by rewrite sum_is mN /=; case: (_ == (N - m)%N); case: (_ == v); rewrite ?mulr0 ?mulr1.
Qed.

End Patterns.
