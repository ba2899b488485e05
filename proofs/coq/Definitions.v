(** The setting of Helman (2005). The statements rest on what is defined here.

    Reading MathComp: [n%:R] is the whole number n as a number of the field, [x ^+ n] a power,
    [x ^- n] its reciprocal, [iota 0 n] the list 0, ..., n - 1, and [(...)%N] arithmetic on whole
    numbers. [count P s] is how many members of s satisfy P. Division by 0 gives 0. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

(** Every way to pick one member from each list. *)
Fixpoint choices T (lists : seq (seq T)) : seq (seq T) :=
  if lists is first :: rest then [seq x :: xs | x <- first, xs <- choices rest] else [:: [::]].

Section Definitions.
(** Numbers come from any ordered field, such as the rationals or the reals. *)
Variable R : realFieldType.

(** * Models *)

(** The k binary parents of the class have 2^k states, the cells. [theta c] is the chance that a
    row in cell c has the label [true]. *)
Record model := Model { parents : nat; theta : nat -> R }.
Definition cells (M : model) : seq nat := iota 0 (2 ^ parents M).
Definition label_chance (M : model) (c : nat) (label : bool) : R :=
  if label then theta M c else 1 - theta M c.

Definition valid M := forall c, c \in cells M -> 0 <= theta M c <= 1.
Definition two_valued pr M := forall c, c \in cells M -> theta M c = pr \/ theta M c = 1 - pr.
(** Definition 3.3. *)
Definition symmetric pr M := two_valued pr M /\
  count (fun c => theta M c == pr) (cells M) = count (fun c => theta M c == 1 - pr) (cells M).

(** Definition 3.2: each value of theta has the same share of the cells in both models. *)
Definition share M (p : R) : R :=
  (count (fun c => theta M c == p) (cells M))%:R / (2 ^ parents M)%:R.
Definition homomorphic M M' := forall p, share M p = share M' p.

(** * Rows, datasets and chance *)

(** A space is a list of models, no two of which share a parent. They are numbered from 0. *)
Definition model_at (space : seq model) (i : nat) : model := nth (Model 0 (fun=> 0)) space i.

(** A row is a cell of each model, and a label. *)
Definition row := (seq nat * bool)%type.
Definition cell (i : nat) (r : row) : nat := nth 0%N r.1 i.
Definition label (r : row) : bool := r.2.
Definition states space : seq (seq nat) := choices [seq cells M | M <- space].
Definition rows space : seq row := [seq (s, l) | s <- states space, l <- [:: true; false]].

Definition dataset := seq row.
Definition datasets space (N : nat) : seq dataset := choices (nseq N (rows space)).

(** All states of the features are equally likely, and model number [truth] draws the label. *)
Definition row_chance space (truth : nat) (r : row) : R :=
  label_chance (model_at space truth) (cell truth r) (label r) / (size (states space))%:R.

(** A dataset has N independent rows. *)
Definition expected space truth N (f : dataset -> R) : R :=
  \sum_(d <- datasets space N) (\prod_(r <- d) row_chance space truth r) * f d.
Definition chance space truth N (event : pred dataset) : R :=
  expected space truth N (fun d => (event d)%:R).
Definition chance_given space truth N (event given : pred dataset) : R :=
  chance space truth N (fun d => event d && given d) / chance space truth N given.

(** Model i is random when the truth is one of the others, each as likely as the next. *)
Definition others (space : seq model) i := [seq j <- iota 0 (size space) | j != i].
Definition chance_if_random space i N event : R :=
  (\sum_(truth <- others space i) chance space truth N event) / (size (others space i))%:R.

(** The chance that model i is the truth, given an event. *)
Definition posterior space (prior : nat -> R) i N event : R :=
  prior i * chance space i N event /
  \sum_(truth <- iota 0 (size space)) prior truth * chance space truth N event.

(** * Scores *)

(** A measure scores a model by its table: the model's own cell, and the label, of each row. *)
Definition table := seq (nat * bool).
Definition measure := model -> table -> R.
Definition table_of i (d : dataset) : table := [seq (cell i r, label r) | r <- d].
Definition score space (EV : measure) i d : R := EV (model_at space i) (table_of i d).
Definition scores space EV i v : pred dataset := fun d => score space EV i d == v.

Definition tally (t : table) c l : nat := count_mem (c, l) t.
Definition occupied M (t : table) : nat := count (fun c => c \in unzip1 t) (cells M).
Definition pure M (t : table) : bool :=
  all (fun c => ((c, true) \notin t) || ((c, false) \notin t)) (cells M).

(** Equation (3). *)
Definition likelihood : measure := fun M t => \prod_(e <- t) label_chance M e.1 e.2.

(** Definition 4.1, the apparent error. *)
Definition ER : measure := fun M t =>
  (\sum_(c <- cells M) minn (tally t c true) (tally t c false))%:R.

(** Definition 4.2, the leave-one-out error, of a cell with the class counts a and b. *)
Definition left_out_errors (a b : nat) : R :=
  let n := minn a b in
  let m := maxn a b in
  if m == n then (n + m)%:R else if m == n.+1 then n%:R + m%:R / 2%:R else n%:R.
Definition XER : measure := fun M t =>
  \sum_(c <- cells M) left_out_errors (tally t c true) (tally t c false).

(** Equation (5) with a uniform Dirichlet prior. [rising a n] is Gamma(a + n) / Gamma(a). *)
Definition rising (a : R) n : R := \prod_(i <- iota 0 n) (a + i%:R).
Definition BD (alpha : R) : measure := fun M t =>
  let a := alpha / (2 * 2 ^ parents M)%:R in
  \prod_(c <- cells M) (rising a (tally t c true) * rising a (tally t c false) /
                        rising (2%:R * a) (tally t c true + tally t c false)).

(** BD with vanishing alpha. Lemma 4.1 shows that this is the limit of [BD]. *)
Definition BD0 : measure := fun M t => if pure M t then 2%:R ^- occupied M t else 0.

(** The maximized likelihood, which is 2^-DL_data. *)
Definition best_fit (a b : nat) : R := (a%:R / (a + b)%:R) ^+ a * (b%:R / (a + b)%:R) ^+ b.
Definition ML : measure := fun M t =>
  \prod_(c <- cells M) best_fit (tally t c true) (tally t c false).

(** Section 4.4. A description length L is given as the power 4^L, which needs no logarithm and
    has the same order and the same ties. [graphs k] is 2^DL_graph, and N^(2^k) is 4^DL_table. *)
Definition description (graphs : nat -> R) : measure := fun M t =>
  graphs (parents M) ^+ 2 * (size t)%:R ^+ (2 ^ parents M) / ML M t ^+ 2.
(** With F features: the paper's MDL, and that with the graph term of Lam and Bacchus. *)
Definition MDL (F : nat) : measure := description (fun k => F%:R * 'C(F, k)%:R).
Definition MDL_LB (F : nat) : measure := description (fun k => F%:R ^+ k).

(** * The evaluation ratio *)

(** Equation (1), for model i with score v against model j with score v'. *)
Definition evaluation_ratio space EV N i j v v' : R :=
  chance space i N (scores space EV i v) /
  chance_given space j N (scores space EV i v) (scores space EV j v').

(** The same in a space of two. The paper's R is [ratio EV N M M' v v'], and its R' is
    [ratio EV N M' M v' v]. *)
Definition ratio EV N M M' v v' : R := evaluation_ratio [:: M; M'] EV N 0 1 v v'.

(** * Coherence *)

(** Two scores are achievable if they can occur together, whichever of the models is true. *)
Definition achievable EV N M M' v v' :=
  let event d := scores [:: M; M'] EV 0 v d && scores [:: M; M'] EV 1 v' d in
  0 < chance [:: M; M'] 0 N event /\ 0 < chance [:: M; M'] 1 N event.

(** Definition 3.1. [worse v v'] says that v is the worse score. *)
Definition coherent_for (worse : R -> R -> bool) EV M M' := forall N v v',
  achievable EV N M M' v v' -> (worse v v' <-> ratio EV N M M' v v' < ratio EV N M' M v' v).
Definition coherent worse EV := forall M M', valid M -> valid M' -> coherent_for worse EV M M'.
Definition complexity_coherent worse EV := forall M M', valid M -> valid M' ->
  homomorphic M M' -> parents M != parents M' -> coherent_for worse EV M M'.
Definition lower (v v' : R) := v < v'.
Definition higher (v v' : R) := v > v'.

(** * Selection *)

(** The truth and its rivals are evaluated. The highest score wins, and a tie is drawn by lot.
    A measure for which low scores are good is to be negated. *)
Definition success_by EV space truth (rivals : seq nat) N : R :=
  expected space truth N (fun d =>
    let L i := score space EV i d in
    if all (fun i => L i <= L truth) rivals
    then (1 + count (fun i => L i == L truth) rivals)%:R^-1 else 0).
(** With W - 1 rivals, this is the paper's S(W). *)
Definition success := success_by likelihood.

(** The truth is among W models drawn from a space of Q with chance W/Q. *)
Definition PSelect space truth rivals N : R :=
  (1 + size rivals)%:R / (size space)%:R * success space truth rivals N.

(** * Limits *)

Definition for_large (P : nat -> Prop) := exists start, forall n, (start <= n)%N -> P n.
Definition for_small (P : R -> Prop) := exists2 bound, 0 < bound & forall a, 0 < a < bound -> P a.
(** [tends for_large f l] is f(n) -> l as n grows; [tends for_small f l], as a falls to 0. *)
Definition tends T (near : (T -> Prop) -> Prop) (f : T -> R) (limit : R) :=
  forall epsilon, 0 < epsilon -> near (fun x => `|f x - limit| < epsilon).

End Definitions.
Arguments likelihood {R}. Arguments ER {R}. Arguments XER {R}. Arguments BD0 {R}.
Arguments ML {R}. Arguments MDL {R}. Arguments MDL_LB {R}.
Arguments lower {R}. Arguments higher {R}. Arguments for_small {R}.
