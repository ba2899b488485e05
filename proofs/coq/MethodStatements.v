(** What is claimed of our own method, for all N. Statements.v says how to read this file.
    The proofs are in Patterns.v and Independence.v. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Statements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

Section MethodStatements.
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (M : model R) (EV : measure R) (v : R).
Implicit Types (N i m truth : nat).

(** * Count patterns *)

(** A table's pattern has the two class counts of each cell. *)
Definition pattern_of M (t : table) : seq (nat * nat) :=
  [seq (tally t c true, tally t c false) | c <- cells M].

(** Every pair of counts up to N, and every pattern of N rows. *)
Definition count_pairs N := [seq (a, b) | a <- iota 0 N.+1, b <- iota 0 N.+1].
Definition patterns M N : seq (seq (nat * nat)) :=
  [seq p <- choices (nseq (2 ^ parents M) (count_pairs N)) |
   (sumn (unzip1 p) + sumn (unzip2 p))%N == N].

(** The chance of a label, and that a row has that label and falls in cell c of model i. *)
Definition class_chance M (l : bool) : R :=
  (\sum_(c <- cells M) label_chance M c l) / (2 ^ parents M)%:R.
Definition entry_chance space truth i (c : nat) (l : bool) : R :=
  let M := model_at space i in
  (if i == truth then label_chance M c l else class_chance (model_at space truth) l) /
  (2 ^ parents M)%:R.

(** A cell's factor in a multinomial chance, if its counts are a and b. *)
Definition cell_weight (chance_of : bool -> R) (a b : nat) : R :=
  chance_of true ^+ a / a`!%:R * (chance_of false ^+ b / b`!%:R).

(** [method-patterns] The mean over all datasets of any function of a model's pattern is a sum over
    the patterns, with multinomial weights. The model may be true or random. *)
Definition sum_over_patterns := forall space truth i N (f : seq (nat * nat) -> R),
  (truth < size space)%N -> (i < size space)%N ->
  let M := model_at space i in
  let weight p := N`!%:R *
    \prod_(x <- zip (cells M) p) cell_weight (entry_chance space truth i x.1) x.2.1 x.2.2 in
  expected space truth N (fun d => f (pattern_of M (table_of i d))) =
  \sum_(p <- patterns M N) weight p * f p.

(** * A table is a coefficient *)

(** The class count is m: that many rows have the label [true]. *)
Definition class_count m : pred dataset := fun d => count label d == m.

(** A series is a list of terms. The term (a, b, v, w) stands for w x^a y^b z^v. When terms are
    multiplied their scores v are combined: by addition, say, or by multiplication. *)
Definition times (combine : R -> R -> R) (F G : seq (nat * nat * R * R)) :=
  [seq let: (a, b, v, w) := f in let: (a', b', v', w') := g in
       ((a + a')%N, (b + b')%N, combine v v', w * w') | f <- F, g <- G].
Definition coefficient (F : seq (nat * nat * R * R)) (a b : nat) v : R :=
  \sum_(f <- F | f.1 == (a, b, v)) f.2.

(** [method-product] Let a measure combine scores of the cells, each a function of the cell's two
    counts. The chance of the score v with the class count m is then N! times a coefficient of the
    product of the cells' exponential generating functions. *)
Definition table_is_a_coefficient := forall space truth i N m v EV combine start cell_score,
  (truth < size space)%N -> (i < size space)%N -> (m <= N)%N ->
  let M := model_at space i in
  (forall t, size t = N -> {subset unzip1 t <= cells M} -> EV M t =
     \big[combine/start]_(c <- cells M) cell_score c (tally t c true) (tally t c false)) ->
  let series c := [seq (x.1, x.2, cell_score c x.1 x.2,
                        cell_weight (entry_chance space truth i c) x.1 x.2) | x <- count_pairs N] in
  let product := \big[times combine/[:: (0%N, 0%N, start, 1)]]_(c <- cells M) series c in
  chance space truth N (fun d => scores space EV i v d && class_count m d) =
  N`!%:R * coefficient product m (N - m) v.

(** * Independence given the class count *)

(** The score does not depend on the order of the rows. *)
Definition ignores_order EV := forall M t t', perm_eq t t' -> EV M t = EV M t'.

(** [method-independence] Every measure of the paper ignores the order of the rows. *)
Definition measures_ignore_order := forall (alpha : R) (graphs : nat -> R),
  [/\ ignores_order likelihood, ignores_order ER, ignores_order XER, ignores_order (BD alpha) &
      [/\ ignores_order BD0, ignores_order ML & ignores_order (description graphs)]].

(** [method-independence] Given the class count, any distinct models score independently, whether
    or not the truth is among them. *)
Definition independent_given_the_class_count := forall space truth EV N m models (vs : nat -> R),
  ignores_order EV -> uniq models -> all (fun i => i < size space)%N models ->
  0 < chance space truth N (class_count m) ->
  let given event := chance_given space truth N event (class_count m) in
  given (fun d => all (fun i => scores space EV i (vs i) d) models) =
  \prod_(i <- models) given (scores space EV i (vs i)).

(** [method-independence] Given the class count, the chances of a random model's scores do not
    depend on the truth or on the rest of the space. *)
Definition random_scores_ignore_the_truth := forall space truth i space' truth' i' EV N m v,
  ignores_order EV -> i \in others space truth -> i' \in others space' truth' ->
  model_at space i = model_at space' i' ->
  0 < chance space truth N (class_count m) -> 0 < chance space' truth' N (class_count m) ->
  chance_given space truth N (scores space EV i v) (class_count m) =
  chance_given space' truth' N (scores space' EV i' v) (class_count m).

(** [method-independence] The chance of a score pair is a sum over the class count, of the
    truth's table times the rival's. *)
Definition joint_from_two_tables := forall space truth i EV N v v',
  ignores_order EV -> (truth < size space)%N -> valid (model_at space truth) ->
  i \in others space truth ->
  chance space truth N (both_score space EV truth i v v') =
  \sum_(0 <= m < N.+1)
    chance space truth N (fun d => scores space EV truth v d && class_count m d) *
    chance_given space truth N (scores space EV i v') (class_count m).

(** * The chance among many models *)

(** Two models have as many parents, and score every table alike. *)
Definition alike EV M M' := parents M = parents M' /\ forall t, EV M t = EV M' t.

(** [method-selection] The formula for S(W) holds for any measure that ignores the order of the
    rows, and any truth. The rivals are all like model i. Given the class count m, one ties the
    truth's score v with chance a, and does worse with chance b. [levels] lists the scores. *)
Definition success_for_any_measure := forall space truth rivals i EV N (levels : seq R),
  ignores_order EV -> contest space truth rivals -> valid (model_at space truth) ->
  i \in others space truth ->
  (forall j, j \in rivals -> alike EV (model_at space j) (model_at space i)) ->
  uniq levels -> (forall d, d \in datasets space N -> score space EV truth d \in levels) ->
  let W := (1 + size rivals)%N in
  success_by EV space truth rivals N =
  \sum_(0 <= m < N.+1) \sum_(v <- levels)
    let a := chance_given space truth N (scores space EV i v) (class_count m) in
    let b := chance_given space truth N (fun d => score space EV i d < v) (class_count m) in
    chance space truth N (fun d => scores space EV truth v d && class_count m d) *
    (if a == 0 then b ^+ (W - 1) else ((a + b) ^+ W - b ^+ W) / (W%:R * a)).

End MethodStatements.
