(** Given the class count, models score independently. The formula for S(W) follows. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements MethodStatements.
From Helman Require Import Laws Rows Placements Selection.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Independence.
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (M : model R) (EV : measure R).

Lemma by_cells_ignores_order (T : Type) (idx : T) op cs (g : nat -> nat -> T) (t t' : table) :
  perm_eq t t' ->
  \big[op/idx]_(c <- cs) g (tally t c true) (tally t c false) =
  \big[op/idx]_(c <- cs) g (tally t' c true) (tally t' c false).
Proof. by move=> same; apply: eq_bigr => c _; rewrite !(perm_tally _ _ same). Qed.

Lemma likelihood_ignores_order : ignores_order (@likelihood R).
Proof. by move=> M t t'; apply: perm_big. Qed.

Lemma ER_ignores_order : ignores_order (@ER R).
Proof. by move=> M t t' same; congr (_%:R); apply: by_cells_ignores_order. Qed.

Lemma XER_ignores_order : ignores_order (@XER R).
Proof. by move=> M t t'; apply: by_cells_ignores_order. Qed.

Lemma BD_ignores_order alpha : ignores_order (@BD R alpha).
Proof. by move=> M t t' same; apply: eq_bigr => c _; rewrite !(perm_tally _ _ same). Qed.

Lemma BD0_ignores_order : ignores_order (@BD0 R).
Proof.
move=> M t t' same; rewrite /BD0 /occupied (eq_count (perm_mem (perm_map fst same))).
by congr (if _ then _ else _); apply: eq_all => c; rewrite !(perm_mem same).
Qed.

Lemma ML_ignores_order : ignores_order (@ML R).
Proof. by move=> M t t'; apply: by_cells_ignores_order. Qed.

Lemma description_ignores_order graphs : ignores_order (@description R graphs).
Proof. by move=> M t t' same; rewrite /description (perm_size same) (ML_ignores_order _ same). Qed.

Theorem measures_ignore_order_proved : measures_ignore_order R.
Proof.
move=> alpha graphs; split; last split.
- exact: likelihood_ignores_order.
- exact: ER_ignores_order.
- exact: XER_ignores_order.
- exact: BD_ignores_order.
- exact: BD0_ignores_order.
- exact: ML_ignores_order.
- exact: description_ignores_order.
Qed.

(** The mean of f at the table of a random model, if m of N rows have the label [true]. *)
Definition random_mean M N m := placed (fun=> (size (cells M))%:R^-1 : R) (cells M) m (N - m).

Section Space.
Variables (space : seq (model R)) (truth : nat).
Local Notation data N := (draws (row_law space truth) N).

Lemma class_count_le N d : d \in outcomes (data N) -> (count label d <= N)%N.
Proof. by case/drawn=> <- _; apply: count_size. Qed.

(** The table of a random model may be drawn afresh, knowing only the class count. *)
Lemma redraw_table i N (F : table -> dataset -> R) : i \in others space truth ->
  (forall t, blind i (F t)) -> (forall d, unordered (F^~ d)) ->
  mean (data N) (fun d => F (table_of i d) d) =
  mean (data N) (fun d => random_mean (model_at space i) N (count label d) (F^~ d)).
Proof.
move=> random; elim: N F => [|N IH] F F_blind F_unordered.
  by rewrite !mean_no_draws /random_mean placed_no_rows.
rewrite !mean_first_draw (redraw_row _ random); apply: eq_mean => r.
transitivity (mean (cell_law (model_at space i)) (fun c => mean (data N) (fun d =>
    random_mean (model_at space i) N (count label d) (fun t => F ((c, label r) :: t) (r :: d))))).
  apply: eq_mean => c; rewrite -(IH (fun t d => F ((c, label r) :: t) (r :: d))).
  - by apply: eq_mean => d; rewrite /= cell_with_cell eqxx (F_blind _ [::]).
  - by move=> t before; apply: (F_blind _ (r :: before)).
  - by move=> d; apply: (unordered_after [:: _] (F_unordered _)).
rewrite mean_swap; apply: eq_mean_in => d /class_count_le small; rewrite /random_mean /=.
have -> : (N.+1 - (label r + count label d) = ~~ label r + (N - count label d))%N.
  by case: (label r); rewrite // subSn.
by rewrite placed_row.
Qed.

Variables (EV : measure R) (N : nat).
Hypothesis EV_unordered : ignores_order EV.
Local Notation L := (score space EV).
Local Notation given m event := (chance_given space truth N event (class_count m)).

(** The chance that a random model's score satisfies P, given the class count m. *)
Definition random_chance M m (P : pred R) := random_mean M N m (fun t => (P (EV M t))%:R).

Lemma redraw_score i s (F : nat -> R -> seq R -> R) : i \in others space truth -> i \notin s ->
  let M := model_at space i in
  mean (data N) (fun d => F (count label d) (L i d) [seq L j d | j <- s]) =
  mean (data N) (fun d =>
    random_mean M N (count label d) (fun t => F (count label d) (EV M t) [seq L j d | j <- s])).
Proof.
move=> random apart M.
apply: (@redraw_table i N (fun t d => F (count label d) (EV M t) [seq L j d | j <- s])) => //.
  move=> t before r c after; congr F; first by rewrite !count_cat.
  apply/eq_in_map => j among.
  by rewrite /score /table_of !map_cat /= cell_with_cell (negbTE (memPn apart j among)).
by move=> d t t' /(EV_unordered M) ->.
Qed.

Lemma random_factor i s (P : pred R) (G : nat -> seq R -> R) :
  i \in others space truth -> i \notin s ->
  mean (data N) (fun d => (P (L i d))%:R * G (count label d) [seq L j d | j <- s]) =
  mean (data N) (fun d => random_chance (model_at space i) (count label d) P *
                          G (count label d) [seq L j d | j <- s]).
Proof.
move=> random apart; rewrite (redraw_score (fun m v vs => (P v)%:R * G m vs)) //.
by apply: eq_mean => d; apply: placed_scale.
Qed.

(** A random model's score is independent of any event E of the others' scores. *)
Lemma random_given i s m (P : pred R) (E : pred (seq R)) :
  i \in others space truth -> i \notin s ->
  chance space truth N (fun d => P (L i d) && E [seq L j d | j <- s] && class_count m d) =
  random_chance (model_at space i) m P *
  chance space truth N (fun d => E [seq L j d | j <- s] && class_count m d).
Proof.
move=> random apart; rewrite !chanceE /prob -mean_scale.
under eq_mean do rewrite -andbA indicator_and.
rewrite (random_factor P (fun n vs => (E vs && (n == m))%:R)) //; apply: eq_mean => d.
by rewrite /class_count; case: eqP => [->|_] //; rewrite andbF !mulr0.
Qed.

Lemma given_random i m (P : pred R) : i \in others space truth ->
  0 < chance space truth N (class_count m) ->
  given m (fun d => P (L i d)) = random_chance (model_at space i) m P.
Proof.
move=> random possible; apply: (canLR (mulfK (lt0r_neq0 possible))).
rewrite -[RHS](@random_given i [::] m P predT) // !chanceE.
by apply: eq_prob => d; rewrite andbT.
Qed.

Lemma given_all m (vs : nat -> R) rest rivals : 0 < chance space truth N (class_count m) ->
  uniq (rivals ++ rest) -> {subset rivals <= others space truth} ->
  given m (fun d => all (fun i => scores space EV i (vs i) d) (rivals ++ rest)) =
  \prod_(i <- rivals) given m (scores space EV i (vs i)) *
  given m (fun d => all (fun i => scores space EV i (vs i) d) rest).
Proof.
move=> possible; elim: rivals => [|i rivals IH] /=; first by rewrite big_nil mul1r.
move=> /andP[new distinct] /allP/andP[random /allP others_random].
rewrite big_cons -mulrA -IH // (given_random (pred1 (vs i))) // mulrA; congr (_ / _).
have as_list d s : all (fun j => scores space EV j (vs j) d) s = ([seq L j d | j <- s] == map vs s).
  by elim: s => //= j s ->.
rewrite !chanceE; under eq_prob do rewrite as_list; under [in RHS]eq_prob do rewrite as_list.
exact: (random_given m (pred1 (vs i)) (pred1 (map vs (rivals ++ rest))) random new).
Qed.

(** * Sums over the class count *)

Lemma by_class_count (g : nat -> dataset -> R) :
  mean (data N) (fun d => g (count label d) d) =
  \sum_(0 <= m < N.+1) mean (data N) (fun d => (class_count m d)%:R * g m d).
Proof.
rewrite -mean_sum; apply: eq_mean_in => d /class_count_le small.
by rewrite sum_picks ltnS small mul1r.
Qed.

(** An impossible class count adds nothing to a sum, whatever is said to hold given it. *)
Lemma if_possible m (E : pred dataset) (x y : R) :
  (truth < size space)%N -> valid (model_at space truth) ->
  (0 < chance space truth N (class_count m) -> x = y) ->
  let P := chance space truth N (fun d => E d && class_count m d) in P * x = P * y.
Proof.
move=> inside ok same P; have ge0 := @draws_nonnegative _ _ _ N (row_nonnegative inside ok).
have : 0 <= P by apply: prob_ge0 ge0 _.
rewrite le0r => /orP[/eqP ->|positive]; first by rewrite !mul0r.
by rewrite same //; apply: lt_le_trans positive (prob_le ge0 _) => d _ /andP[].
Qed.

(** * Selection *)

Lemma mean_unbeaten_given M rivals (f : nat -> R -> nat -> R) :
  uniq rivals -> {subset rivals <= others space truth} ->
  (forall j, j \in rivals -> alike EV (model_at space j) M) ->
  mean (data N) (fun d =>
    unbeaten (L truth d) (f (count label d) (L truth d)) [seq L j d | j <- rivals]) =
  mean (data N) (fun d =>
    binomial_sum (random_chance M (count label d) (pred1 (L truth d)))
                 (random_chance M (count label d) (fun v => v < L truth d))
                 (size rivals) (f (count label d) (L truth d))).
Proof.
elim: rivals f => [|i rivals IH] f /=.
  by move=> *; apply: eq_mean => d; rewrite binomial_sum_0.
move=> /andP[new distinct] /allP/andP[random /allP rest] all_alike.
have [same_parents same_scores] := all_alike i (mem_head _ _).
have apart : i \notin truth :: rivals.
  by move: random; rewrite inE negb_or new andbT -/(i \in _) mem_others => /andP[].
pose F m w (vs : seq R) := unbeaten (head 0 vs) (f m (head 0 vs)) (w :: behead vs).
pose f' m v ties := random_chance M m (pred1 v) * f m v ties.+1 +
                    random_chance M m (fun w => w < v) * f m v ties.
rewrite (redraw_score F random apart).
transitivity (mean (data N) (fun d =>
    unbeaten (L truth d) (f' (count label d) (L truth d)) [seq L j d | j <- rivals])).
  apply: eq_mean => d; rewrite /random_mean /cells same_parents /F /=.
  under eq_placed do rewrite unbeaten_cons same_scores.
  by rewrite placed_add !placed_scale /unbeaten; case: ifP; rewrite // !mulr0 addr0.
rewrite IH // => [|j among]; last by apply: all_alike; rewrite inE among orbT.
apply: eq_mean => d; rewrite binomial_sum_step !mulr_sumr -big_split; apply: eq_bigr => h _ /=.
by rewrite mulrDr; congr (_ + _); rewrite mulrCA.
Qed.
End Space.

Theorem independent_given_the_class_count_proved : independent_given_the_class_count R.
Proof.
move=> space truth EV N m models vs ok distinct /allP inside possible given.
pose rivals := filter (predC (pred1 truth)) models; pose rest := filter (pred1 truth) models.
have sorted : perm_eq (rivals ++ rest) models by rewrite perm_catC perm_filterC.
rewrite -(perm_big _ sorted) big_cat /=.
transitivity (given (fun d => all (fun i => scores space EV i (vs i) d) (rivals ++ rest))).
  by congr (_ / _); rewrite !chanceE; apply: eq_prob => d; rewrite (perm_all _ sorted).
rewrite /given given_all ?(perm_uniq sorted) // => [|i]; last first.
  by rewrite mem_filter mem_others /= => /andP[-> /inside].
congr (_ * _); have [among|absent] := boolP (truth \in models).
  rewrite /rest filter_pred1_uniq // big_seq1; congr (_ / _).
  by rewrite !chanceE; apply: eq_prob => d; rewrite /= andbT.
have -> : rest = [::] by apply/eqP; rewrite -[_ == _]negbK -has_filter has_pred1.
by rewrite big_nil; apply/divff/lt0r_neq0.
Qed.

Theorem random_scores_ignore_the_truth_proved : random_scores_ignore_the_truth R.
Proof.
move=> space truth i space' truth' i' EV N m v ok random random' same possible possible'.
by rewrite !(given_random ok (pred1 v)) // same.
Qed.

Lemma truth_apart space truth i : i \in others space truth -> i \notin [:: truth].
Proof. by rewrite mem_others inE => /andP[]. Qed.

Theorem joint_from_two_tables_proved : joint_from_two_tables R.
Proof.
move=> space truth i EV N v v' ok inside is_valid random.
rewrite [LHS](@by_class_count _ _ _ (fun _ d => (both_score space EV truth i v v' d)%:R)).
apply: eq_bigr => m _; rewrite (if_possible _ inside is_valid (given_random ok (pred1 v') random)).
have apart := truth_apart random.
rewrite mulrC -(random_given N ok m (pred1 v') (fun vs => head 0 vs == v) random apart).
rewrite chanceE; apply: eq_mean => d.
by rewrite -indicator_and andbC /both_score (andbC (pred1 _ _)).
Qed.

Lemma win_formula (a b : R) rivals (W := rivals.+1) :
  win a b rivals = if a == 0 then b ^+ (W - 1) else ((a + b) ^+ W - b ^+ W) / (W%:R * a).
Proof.
case: eqP => [->|/eqP tie]; last by rewrite winE // invfM mulrCA (addrC b).
rewrite /win /binomial_sum big_nat_recl // big1 => [|h _]; last by rewrite expr0n !(mul0r, mulr0).
by rewrite bin0 subSS !mul1r divr1 addr0.
Qed.

Theorem success_for_any_measure_proved : success_for_any_measure R.
Proof.
move=> space truth rivals i EV N levels ok [inside distinct random] is_valid i_random all_alike.
move=> levels_distinct complete W; pose M := model_at space i.
pose wins m v := win (random_chance EV N M m (pred1 v)) (random_chance EV N M m (fun w => w < v))
                     (size rivals).
transitivity (mean (draws (row_law space truth) N)
                (fun d => wins (count label d) (score space EV truth d))).
  rewrite -(@mean_unbeaten_given _ _ _ _ ok M _ (fun _ _ ties => ties.+1%:R^-1)) //.
  by rewrite /success_by expectedE; apply: eq_mean => d; rewrite /unbeaten all_map count_map.
rewrite (@by_class_count _ _ _ (fun m d => wins m (score space EV truth d))); apply: eq_bigr => m _.
transitivity (\sum_(v <- levels)
    chance space truth N (fun d => scores space EV truth v d && class_count m d) * wins m v).
  under eq_bigr do rewrite chanceE -mean_scale_right.
  rewrite -mean_sum; apply: eq_mean_in => d /complete listed.
  rewrite (bigD1_seq _ listed) //= /scores eqxx big1 ?addr0 // => v.
  by rewrite eq_sym => /negbTE ->; rewrite mul0r.
apply: eq_bigr => v _; apply: if_possible => // possible.
rewrite (given_random ok (pred1 v)) // (given_random ok (fun w => w < v)) //.
exact: win_formula.
Qed.

End Independence.
