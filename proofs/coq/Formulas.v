(** Each measure as a formula on fractions: a sum or a product over the cells, then a last step. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions ExampleStatements.
From Helman Require Import Rows Placements VanishingAlpha Fractions.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** [of_cell] takes a cell's theta and counts, and [of_total] takes k, N and the cells' total. *)
Record formula := Formula
  { multiplies : bool; of_cell : Q -> nat -> nat -> Q; of_total : nat -> nat -> Q -> Q }.

Definition neutral f : Q := if multiplies f then 1%Q else 0%Q.
Definition join f (x y : Q) : Q := Qred (if multiplies f then Qmult x y else Qplus x y).
Fixpoint total f (thetas : seq Q) (p : seq (nat * nat)) : Q :=
  match thetas, p with
  | x :: thetas', (a, b) :: p' => join f (of_cell f x a b) (total f thetas' p')
  | _, _ => neutral f
  end.

Definition plain multiplies of_cell := Formula multiplies of_cell (fun _ _ x => x).
Definition likelihood_formula := plain true (fun x a b => power x a * power (1 - x) b)%Q.
Definition ER_formula := plain false (fun _ a b => of_nat (minn a b)).
Definition XER_formula := plain false (fun _ a b =>
  let n := minn a b in
  let m := maxn a b in
  if m == n then of_nat (n + m)
  else if m == n.+1 then (of_nat n + of_nat m / of_nat 2)%Q else of_nat n).
Definition BD0_formula := plain true (fun _ a b =>
  match a, b with O, O => 1%Q | S _, S _ => 0%Q | _, _ => (1 # 2)%Q end).
Definition ML_formula := plain true (fun _ a b =>
  Qred (power (of_nat a / of_nat (a + b)) a * power (of_nat b / of_nat (a + b)) b)).
Definition description_formula (graphs : nat -> Q) := Formula true (of_cell ML_formula)
  (fun k N fit => power (graphs k) 2 * power (of_nat N) (expn 2 k) / power fit 2)%Q.

Fixpoint choose (n k : nat) : Q :=
  if k is k'.+1 then Qred (of_nat (n - k') * choose n k' / of_nat k) else 1%Q.
Definition MDL_formula F := description_formula (fun k => of_nat F * choose F k)%Q.
Definition MDL_LB_formula F := description_formula (power (of_nat F)).

Section Formulas.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (EV : measure R).
Local Notation number := (number R).

(** The cells may be taken in any order. *)
Definition listed M (cs : seq nat) (thetas : seq Q) :=
  perm_eq cs (cells M) /\ map (theta M) cs = map number thetas.
Definition computes f EV := forall M cs thetas t, listed M cs thetas -> within cs t ->
  EV M t = number (of_total f (parents M) (size t) (total f thetas (counts cs t))).

Lemma totalE f (g : R -> nat -> nat -> R) M cs thetas t : listed M cs thetas ->
  (forall x a b, number (of_cell f x a b) = g (number x) a b) ->
  let at_cell c := g (theta M c) (tally t c true) (tally t c false) in
  number (total f thetas (counts cs t)) =
  if multiplies f then \prod_(c <- cells M) at_cell c else \sum_(c <- cells M) at_cell c.
Proof.
move=> [all_cells same] cell at_cell; rewrite -!(perm_big _ all_cells) /= {all_cells}.
elim: cs thetas same => [|c cs IH] [|x thetas] //=.
  by rewrite !big_nil /neutral; case: ifP; rewrite ?number_0 ?number_1.
move=> [first /IH]; rewrite !big_cons number_reduced {3 5}/at_cell first -cell.
by case: ifP => _ <-; rewrite ?number_mul ?number_add.
Qed.

Lemma likelihood_computed : computes likelihood_formula likelihood.
Proof.
move=> M cs thetas t fits inside.
rewrite /= (totalE (g := fun x a b => x ^+ a * (1 - x) ^+ b) _ fits) /= => [|x a b]; last first.
  by rewrite number_mul !number_power number_sub number_1.
have [all_cells _] := fits; have distinct : uniq cs by rewrite (perm_uniq all_cells).
rewrite /likelihood (perm_big _ (regrouped distinct inside)) big_flatten big_map.
rewrite (perm_big _ all_cells); apply: eq_bigr => c _.
by rewrite big_cat !big_nseq /= !iter_mulr_1.
Qed.

Lemma ER_computed : computes ER_formula ER.
Proof.
move=> M cs thetas t fits _; rewrite /= (totalE (g := fun _ a b => (minn a b)%:R) _ fits).
  exact: natr_sum.
by move=> x a b; apply: number_nat.
Qed.

Lemma XER_cell x a b : number (of_cell XER_formula x a b) = left_out_errors R a b.
Proof.
rewrite /left_out_errors /=; case: ifP => _; first exact: number_nat.
by case: ifP => _; rewrite ?number_add ?number_div !number_nat.
Qed.

Lemma XER_computed : computes XER_formula XER.
Proof.
move=> M cs thetas t fits _; apply/esym.
exact: (totalE (g := fun=> left_out_errors R) t fits XER_cell).
Qed.

Lemma BD0_computed : computes BD0_formula BD0.
Proof.
move=> M cs thetas t fits _; rewrite BD0_by_cells /=.
rewrite (totalE (g := fun _ a b => number (of_cell BD0_formula 0 a b)) _ fits) //=.
apply: eq_bigr => c _; case: (tally t c true) (tally t c false) => [|a] [|b];
  by rewrite /= ?number_0 ?number_1 ?number_half ?expr0 ?invr1.
Qed.

Lemma ML_cell x a b : number (of_cell ML_formula x a b) = best_fit R a b.
Proof. by rewrite [LHS]number_reduced number_mul !number_power !number_div !number_nat. Qed.

Lemma ML_computed : computes ML_formula ML.
Proof.
by move=> M cs thetas t fits _; apply/esym/(totalE (g := fun=> best_fit R) t fits ML_cell).
Qed.

Lemma description_total (graphs : nat -> R) graphs' k N fit :
  number (graphs' k) = graphs k ->
  number (of_total (description_formula graphs') k N fit) =
  graphs k ^+ 2 * N%:R ^+ (2 ^ k) / number fit ^+ 2.
Proof. by move=> <-; rewrite [LHS]number_div number_mul !number_power number_nat. Qed.

Lemma description_computed graphs graphs' : (forall k, number (graphs' k) = graphs k) ->
  computes (description_formula graphs') (description graphs).
Proof.
move=> same M cs thetas t fits _; rewrite (description_total _ _ (same _)).
by rewrite (@totalE (description_formula graphs') (fun=> best_fit R) _ _ _ _ fits ML_cell).
Qed.

Lemma number_choose n k : number (choose n k) = 'C(n, k)%:R.
Proof.
elim: k => [|k IH]; first by rewrite bin0 number_1.
rewrite [LHS]number_reduced number_div number_mul IH !number_nat -natrM -mul_bin_left.
by rewrite mulnC natrM mulfK // pnatr_eq0.
Qed.

Lemma MDL_graphs F k : number (of_nat F * choose F k) = F%:R * 'C(F, k)%:R.
Proof. by rewrite number_mul number_nat number_choose. Qed.

Lemma MDL_computed F : computes (MDL_formula F) (MDL F).
Proof. exact/description_computed/MDL_graphs. Qed.

Lemma MDL_LB_computed F : computes (MDL_LB_formula F) (MDL_LB F).
Proof. by apply: description_computed => k; rewrite number_power number_nat. Qed.

End Formulas.
