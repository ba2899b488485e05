(** An evaluator for the chance of a score pair, proved equal to the definitions.

    It builds each model's table one cell at a time, merging equal scores as it goes, and joins two
    tables by a sum over the class count. Its weights are whole numbers over one denominator. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions MethodStatements ExampleStatements.
From Helman Require Import Laws Rows Placements Independence Fractions Formulas.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** * The program *)

(** Scores, each with its weight. A grid has such a list for each pair of class counts. *)
Definition weighted := seq (Q * Z).
Definition grid := seq (seq weighted).

Definition identical (x y : Q) := Z.eqb (Qnum x) (Qnum y) && Pos.eqb (Qden x) (Qden y).
Fixpoint insert (x : Q * Z) (s : weighted) : weighted :=
  if s is y :: rest then
    if identical x.1 y.1 then (y.1, Z.add x.2 y.2) :: rest else y :: insert x rest
  else [:: x].
Definition merged (s : weighted) : weighted := foldr insert [::] s.

Definition lookup (T : grid) a b : weighted := nth [::] (nth [::] T a) b.
Definition tabulate N (entry : nat -> nat -> weighted) : grid :=
  mkseq (fun a => mkseq (entry a) (N - a).+1) N.+1.

(** The ways to pick i of n rows, each with the weight w. *)
Definition ways n i (w : Z) : Z := iter i (Z.mul w) (Z.of_nat 'C(n, i)).

(** A model's thetas are the fractions u/d, for u in [tops]. *)
Record thetas := Thetas { tops : seq Z; bottom : positive }.

Section Program.
Variables (f : formula) (N : nat) (d : positive) (is_true : bool).

(** The weight of a row in the cell with theta = u/d. For a random model, all weigh the same. *)
Definition row_weight (u : Z) (l : bool) : Z :=
  if is_true then if l then u else Z.sub (Zpos d) u else Zpos d.

Definition add_cell (u : Z) (T : grid) : grid := tabulate N (fun a b => merged (flatten
  [seq let w := Z.mul (ways a i (row_weight u true)) (ways b j (row_weight u false)) in
       let score := of_cell f (u # d) i j in
       [seq (join f score x.1, Z.mul w x.2) | x <- lookup T (a - i) (b - j)]
  | i <- iota 0 a.+1, j <- iota 0 b.+1])).

Definition no_cells : grid :=
  tabulate N (fun a b => if (a + b)%N == 0%N then [:: (neutral f, Zpos 1)] else [::]).

Definition all_cells (us : seq Z) : grid := foldr add_cell no_cells us.
End Program.

Definition weight_of (test : Q -> bool) (s : weighted) : Z :=
  foldr (fun x sum => if test x.1 then Z.add x.2 sum else sum) Z0 s.

(** Given the class count m and a test of the score, a table has the chance that one sequence of
    labels occurs and the score passes. A random model's table has that chance given the labels. *)
Definition score_table f N k (x : thetas) is_true : nat -> (Q -> bool) -> Q :=
  let T := all_cells f N (bottom x) is_true (tops x) in
  let scale := Qred (power (1 / (inject_Z (Zpos (bottom x)) * of_nat (expn 2 k))) N) in
  fun m test =>
    (scale * inject_Z (weight_of (fun y => test (of_total f k N y)) (lookup T m (N - m))))%Q.

Definition joint N (truth rival : nat -> (Q -> bool) -> Q) (test test' : Q -> bool) : Q :=
  foldr (fun m sum => Qred (of_nat 'C(N, m) * (truth m test * rival m test') + sum)) 0%Q
        (iota 0 N.+1).

(** * Its proof *)

Section Proof.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (EV : measure R) (g : Q -> R).
Local Notation number := (number R).
Local Notation whole := (whole R).

Definition sum_of g (s : weighted) : R := \sum_(x <- s) whole x.2 * g x.1.

Lemma identical_eq x y : identical x y -> x = y.
Proof. by case: x y => [? ?] [? ?] /andP[/= /Z.eqb_eq -> /Pos.eqb_eq ->]. Qed.

Lemma sum_merged g s : sum_of g (merged s) = sum_of g s.
Proof.
rewrite /sum_of; elim: s => //= x s IH; rewrite big_cons -{}IH.
elim: (merged s) => [|y rest IH] /=; first by rewrite big_cons.
case: ifP => [/identical_eq ->|_]; rewrite !big_cons /=; last by rewrite IH addrCA.
by rewrite whole_add mulrDl addrA.
Qed.

Lemma lookup_tabulate N entry a b : (a + b <= N)%N -> lookup (tabulate N entry) a b = entry a b.
Proof.
move=> small; have aN : (a <= N)%N by apply: leq_trans small; apply: leq_addr.
by rewrite /lookup !nth_mkseq // ltnS leq_subRL.
Qed.

Lemma whole_ways n i w : whole (ways n i w) = 'C(n, i)%:R * whole w ^+ i.
Proof.
rewrite /ways; move: 'C(n, i) => c; elim: i => [|i IH]; first by rewrite mulr1 whole_nat.
by rewrite iterS whole_mul IH exprS mulrCA.
Qed.

Lemma sum_add_cell f N d is_true u T a b g : (a + b <= N)%N ->
  sum_of g (lookup (add_cell f N d is_true u T) a b) =
  splits a (fun i a' => splits b (fun j b' =>
    whole (row_weight d is_true u true) ^+ i * whole (row_weight d is_true u false) ^+ j *
    sum_of (fun y => g (join f (of_cell f (u # d) i j) y)) (lookup T a' b'))).
Proof.
move=> small; rewrite lookup_tabulate // sum_merged /sum_of big_flatten big_allpairs_dep.
apply: eq_bigr => i _; rewrite mulr_sumr; apply: eq_bigr => j _; rewrite big_map !mulr_sumr.
apply: eq_bigr => x _; rewrite [(_, _).2]/snd !whole_mul !whole_ways.
by rewrite mulrACA !mulrA.
Qed.

(** If every row has [scale] times its whole weight, the grid has the sums over all placements. *)
Lemma all_cells_correct f N d is_true (w : nat * bool -> R) scale cs us : uniq cs ->
  [seq (w (c, true), w (c, false)) | c <- cs] =
  [seq (scale * whole (row_weight d is_true u true), scale * whole (row_weight d is_true u false))
  | u <- us] ->
  forall a b g, (a + b <= N)%N ->
  placed w cs a b (fun t => g (total f [seq u # d | u <- us] (counts cs t))) =
  scale ^+ (a + b) * sum_of g (lookup (all_cells f N d is_true us) a b).
Proof.
elim: cs us => [|c cs IH] [|u us] //.
  move=> _ _ a b g small; rewrite placed_no_cells lookup_tabulate // /sum_of.
  by case: (a + b)%N => [|n]; rewrite ?big_seq1 ?big_nil ?mul1r ?mul0r ?mulr0.
move=> /andP[new distinct] [yes no rest] a b g small.
rewrite (placed_cell _ _ _ (fun p => g (total f [seq u # d | u <- u :: us] p))) //.
rewrite sum_add_cell // -splits_scale; apply: eq_splits_in => i a' split_a.
rewrite -splits_scale; apply: eq_splits_in => j b' split_b.
rewrite (IH _ distinct rest _ _ (fun y => g (join f (of_cell f (u # d) i j) y))); last first.
  by apply: leq_trans small; rewrite -split_a -split_b leq_add ?leq_addl.
rewrite yes no -split_a -split_b !exprD !exprMn.
move: (sum_of _ _) (whole _ ^+ i) (whole _ ^+ j) => s x y.
by move: (scale ^+ i) (scale ^+ j) (scale ^+ a') (scale ^+ b') => p1 p2 p3 p4; ring.
Qed.

Lemma whole_weight_of test s : whole (weight_of test s) = sum_of (fun y => (test y)%:R) s.
Proof.
rewrite /sum_of; elim: s => [|x s IH]; rewrite ?big_nil // big_cons -IH /=.
by case: (test _); rewrite ?whole_add ?mulr1 ?mulr0 ?add0r.
Qed.

(** The model has these thetas, in any order. *)
Definition described M (x : thetas) :=
  perm_eq (map (theta M) (cells M)) [seq number (u # bottom x) | u <- tops x].
(** The test of fractions decides P. *)
Definition decides (test : Q -> bool) (P : pred R) := forall y, P (number y) = test y.

Lemma reordered (h : nat -> R) s values :
  perm_eq (map h s) values -> exists2 s', perm_eq s' s & map h s' = values.
Proof.
elim: values s => [|v values IH] s; first by case: s => [|? ?] /perm_nilP //; exists [::].
move=> same; have /mapP[c among at_c] : v \in map h s by rewrite (perm_mem same) mem_head.
have [|s' rest <-] := IH (rem c s).
  by rewrite -(perm_cons v) -(permPr same) at_c perm_sym (perm_map h (perm_to_rem among)).
by exists (c :: s'); rewrite ?at_c // (permPr (perm_to_rem among)) perm_cons.
Qed.

Section Measure.
Variables (f : formula) (EV : measure R) (N : nat).
Hypothesis f_computes : computes f EV.

Lemma score_table_correct M x (is_true : bool) m test P :
  described M x -> decides test P -> (m <= N)%N ->
  placed (fun e => (if is_true then label_chance M e.1 e.2 else 1) / (size (cells M))%:R)
         (cells M) m (N - m) (fun t => (P (EV M t))%:R) =
  number (score_table f N (parents M) x is_true m test).
Proof.
case: x => us d /reordered[cs all_cells /= same] decided mN.
have fits : listed M cs [seq u # d | u <- us] by split; rewrite // -map_comp.
pose g y : R := (test (of_total f (parents M) N y))%:R.
rewrite -(placed_perm _ _ _ _ all_cells).
rewrite (@eq_placed_in _ _ _ _ _ _ (fun t => g (total f [seq u # d | u <- us] (counts cs t))));
  last by move=> t rows _ inside; rewrite (f_computes fits inside) decided rows subnKC.
rewrite /score_table number_mul number_reduced number_power number_div number_mul number_1.
rewrite number_nat !number_whole whole_weight_of size_cells mul1r; set scale := (whole _ * _)^-1.
rewrite (@all_cells_correct f N d is_true _ scale) ?subnKC ?(perm_uniq all_cells) //.
pose both (p : R) := ((if is_true then p else 1) / (2 ^ parents M)%:R,
                      (if is_true then 1 - p else 1) / (2 ^ parents M)%:R).
rewrite -[LHS]/(map (both \o theta M) cs) map_comp same -map_comp; apply: eq_map => u.
have d_neq0 := whole_neq0 R d; have q_neq0 : (2 ^ parents M)%:R != 0 :> R.
  by rewrite pnatr_eq0 expn_eq0.
rewrite /comp /both /scale /row_weight numberE [Qnum _]/= [Qden _]/= [bottom _]/=.
by case: (is_true); rewrite ?whole_add ?whole_opp; congr (_, _);
  move: (whole (Zpos d)) (2 ^ _)%:R d_neq0 q_neq0 => D q D_neq0 q_neq0; field; apply/andP.
Qed.

Hypothesis EV_unordered : ignores_order EV.

Lemma number_joint truth rival test test' : number (joint N truth rival test test') =
  splits N (fun m _ => number (truth m test) * number (rival m test')).
Proof.
rewrite /joint /splits /index_iota subn0.
elim: (iota _ _) => [|m ms IH]; first by rewrite big_nil number_0.
by rewrite big_cons -IH [LHS]number_reduced number_add !number_mul number_nat.
Qed.

Theorem evaluator_correct space truth i x x' test test' P P' :
  (truth < size space)%N -> i \in others space truth ->
  described (model_at space truth) x -> described (model_at space i) x' ->
  decides test P -> decides test' P' ->
  chance space truth N (fun d => P (score space EV truth d) && P' (score space EV i d)) =
  number (joint N (score_table f N (parents (model_at space truth)) x true)
                  (score_table f N (parents (model_at space i)) x' false) test test').
Proof.
move=> inside random; set M := model_at space truth; set M' := model_at space i.
move=> has_x has_x' decided decided'.
pose F (t : table) := (P (EV M t))%:R * random_chance EV N M' (count snd t) P'.
transitivity (mean (draws (entry_law M) N) F).
  rewrite -true_table // chanceE /prob; under eq_mean do rewrite andbC indicator_and.
  rewrite (random_factor N EV_unordered P' (fun _ vs => (P (head 0 vs))%:R) random
                         (truth_apart random)).
  by apply: eq_mean => d; rewrite /F count_map mulrC.
rewrite true_by_class_count => [|t t' same]; last by rewrite /F (EV_unordered M same) (permP same).
rewrite number_joint; apply: eq_splits_in => m n all_rows.
have mN : (m <= N)%N by rewrite -all_rows leq_addr.
rewrite -(score_table_correct _ has_x decided) // -(score_table_correct _ has_x' decided') //.
rewrite -placed_scale -{1}all_rows addKn mul1r.
by apply: eq_placed_in => t _ ones _; rewrite /F ones.
Qed.
End Measure.

End Proof.
