(** How many distinct values n uniform draws take: the occupancy problem. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Laws.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.

(** The Stirling number of the second kind: the ways to split n things into y groups. *)
Fixpoint stirling n y : nat :=
  match n, y with
  | 0, _ => y == 0
  | m.+1, 0 => 0
  | m.+1, x.+1 => y * stirling m y + stirling m x
  end.

Lemma stirling_upper n y : stirling n y <= y ^ n.
Proof.
suff stronger x : stirling n x.+1 + x ^ n <= x.+1 ^ n.
  by case: y => [|x]; [case: n {stronger} | apply: leq_trans (leq_addr _ _) (stronger x)].
elim: n x => // n IH x /=.
have below : stirling n x <= x ^ n.
  by case: x => [|x]; [case: n {IH} | apply: leq_trans (leq_addr _ _) (IH x)].
rewrite !expnS; apply: leq_trans (leq_mul (leqnn x.+1) (IH x)).
by rewrite mulnDr -addnA leq_add2l mulSn leq_add2r.
Qed.

Lemma stirling_lower n y : 0 < y <= n -> y ^ n <= y ^ y * stirling n y.
Proof.
case: y => // x /= /subnK <-; rewrite expnD mulnC leq_mul2l; apply/orP; right.
elim: (n - x.+1) => [|m IH].
  by rewrite add0n expn0; elim: x.+1 => //= k IH; rewrite addn_gt0 IH orbT.
by rewrite addSn /= expnS (leq_trans _ (leq_addr _ _)) // leq_mul.
Qed.

(** The number of members of U that occur in s. *)
Definition distinct (T : eqType) (U s : seq T) := count (fun x => x \in s) U.

Lemma distinct_cons (T : eqType) (U : seq T) x s : uniq U -> x \in U ->
  distinct U (x :: s) = (x \notin s) + distinct U s.
Proof.
move=> unique inside; rewrite /distinct; case: (boolP (x \in s)) => [old|new].
  by apply: eq_count => z; rewrite inE; case: eqP => // ->.
rewrite -[LHS]addn0 -{1}(count_pred0 U) -(@eq_count _ (predI (pred1 x) (mem s)) pred0).
  by rewrite (count_predUI (pred1 x) (mem s)) count_uniq_mem // inside.
by move=> z /=; case: eqP => // ->; apply/negbTE.
Qed.

Lemma distinct_le_size (T : eqType) (U s : seq T) : uniq U -> distinct U s <= size s.
Proof.
move=> unique; rewrite /distinct -size_filter uniq_leq_size ?filter_uniq // => x.
by rewrite mem_filter => /andP[].
Qed.

(** A list of n numbers that takes exactly the values below y. *)
Definition spread y n := [seq minn i y.-1 | i <- iota 0 n].

Lemma mem_spread y n c : 0 < y <= n -> (c \in spread y n) = (c < y).
Proof.
case: y => // x /= enough; apply/mapP/idP => [[i _ ->]|small]; first by rewrite ltnS geq_minr.
by exists c; rewrite ?mem_iota ?(leq_trans small) // (minn_idPl _).
Qed.

Lemma distinct_members (T : eqType) (U s members : seq T) :
  uniq U -> uniq members -> {subset members <= U} -> s =i members -> distinct U s = size members.
Proof.
move=> U_uniq members_uniq inside same; rewrite /distinct -size_filter.
apply/perm_size/uniq_perm; rewrite ?filter_uniq // => x.
by rewrite mem_filter same andb_idr // => /inside.
Qed.

Lemma distinct_spread q y n : 0 < y <= n -> y <= q -> distinct (iota 0 q) (spread y n) = y.
Proof.
move=> enough small; rewrite (@distinct_members _ _ _ (iota 0 y)) ?iota_uniq ?size_iota // => c.
  by rewrite !mem_iota => /leq_trans; apply.
by rewrite mem_spread // mem_iota.
Qed.

Local Open Scope ring_scope.

Section Occupancy.
Variables (R : realFieldType) (T : eqType) (U : seq T).
Hypothesis U_uniq : uniq U.
Local Notation sample n := (draws (@uniform R _ U) n).

(** A new draw in A makes y + 1 values by repeating one of y + 1, or by adding one to y. *)
Lemma ways_to_extend (A : pred T) s y : all A s ->
  count (fun x => A x && (distinct U (x :: s) == y.+1)) U =
  (y.+1 * (distinct U s == y.+1) + (count A U - y) * (distinct U s == y))%N.
Proof.
move=> /allP within.
have split_A : count A U = (distinct U s + count (fun x => A x && (x \notin s)) U)%N.
  rewrite /distinct; elim: U => //= x rest ->; rewrite addnACA; congr (_ + _)%N.
  by case: (boolP (x \in s)) => [/within ->|]; rewrite ?andbT.
under eq_in_count => x inside do rewrite distinct_cons //.
case: eqP => [same|not_same].
  rewrite same gtn_eqF // muln0 muln1 addn0 -[RHS]same; apply: eq_count => x.
  by case: (boolP (x \in s)) => [/within ->|_]; rewrite ?eqxx // gtn_eqF ?andbF.
case: eqP => [fewer|not_fewer]; rewrite !muln0.
  rewrite muln1 split_A fewer addKn; apply: eq_count => x.
  by case: (x \in s); rewrite ?eqxx // ltn_eqF.
rewrite -[RHS](count_pred0 U); apply: eq_count => x.
by case: (x \in s); apply/andP => -[_ /eqP] // [].
Qed.

(** Choose y values of A in order, and split the draws into y groups. *)
Lemma prob_distinct_within (A : pred T) n y :
  prob (sample n) (fun s => all A s && (distinct U s == y)) =
  ((count A U) ^_ y * stirling n y)%:R / (size U)%:R ^+ n.
Proof.
elim: n y => [|n IH] y.
  by rewrite /prob mean_no_draws /distinct count_pred0 divr1; case: y => [|y] /=; rewrite ?muln0.
case: y => [|y].
  rewrite muln0 mul0r prob_never // => -[|x s] /drawn[// _ /(_ x (mem_head _ _)) inside].
  by rewrite negb_and -lt0n -has_count orbC (introT hasP) //; exists x; rewrite ?mem_head.
pose hits z s : R := (all A s && (distinct U s == z))%:R.
rewrite /prob mean_first_draw mean_swap.
rewrite (@eq_mean _ _ _ _
  (fun s => (y.+1%:R * hits y.+1 s + (count A U - y)%:R * hits y s) / (size U)%:R)).
  rewrite mean_scale_right mean_add !mean_scale ![mean _ _]IH !mulrA -mulrDl exprSr invfM mulrA.
  rewrite -!natrM -natrD /= mulnDr mulnCA; congr ((_ + _)%:R / _ / _).
  by rewrite ffactnSr mulnCA mulnA.
move=> s; rewrite [LHS]prob_uniform /hits -!natrM -natrD /=; congr (_%:R / _).
case: (boolP (all A s)) => [within|_].
  by rewrite -ways_to_extend //; apply: eq_count => x; rewrite andbT.
by rewrite !muln0 -[RHS](count_pred0 U); apply: eq_count => x; rewrite andbF.
Qed.

Definition occupancy n y := prob (sample n) (fun s => distinct U s == y).

Lemma occupancyE n y : occupancy n y = ((size U) ^_ y * stirling n y)%:R / (size U)%:R ^+ n.
Proof.
by rewrite -{1}count_predT -prob_distinct_within; apply: eq_prob => s; rewrite all_predT.
Qed.

Lemma occupancy_lower n y : (0 < y <= n)%N -> (y <= size U)%N ->
  (y ^ y)%:R^-1 * (y%:R / (size U)%:R) ^+ n <= occupancy n y.
Proof.
move=> enough small; have /andP[y_gt0 _] := enough.
rewrite occupancyE expr_div_n mulrA ler_wpM2r ?invr_ge0 ?exprn_ge0 ?ler0n //.
rewrite ler_pdivrMl ?ltr0n ?expn_gt0 ?y_gt0 // -natrX -natrM ler_nat mulnCA.
by rewrite (leq_trans (stirling_lower enough)) // leq_pmull // ffact_gt0.
Qed.

Lemma occupancy_gt0 n y : (0 < y <= n)%N -> (y <= size U)%N -> 0 < occupancy n y.
Proof.
move=> enough small; have /andP[y_gt0 _] := enough.
apply: lt_le_trans (occupancy_lower enough small).
by rewrite mulr_gt0 ?exprn_gt0 ?divr_gt0 ?invr_gt0 ?ltr0n ?expn_gt0 ?y_gt0 ?(leq_trans y_gt0).
Qed.

Lemma few_distinct z : exists C, forall n,
  prob (sample n) (fun s => distinct U s <= z)%N <= C * (z%:R / (size U)%:R) ^+ n.
Proof.
exists (\sum_(y < z.+1) ((size U) ^_ y)%:R) => n.
have -> : prob (sample n) (fun s => distinct U s <= z)%N = \sum_(y < z.+1) occupancy n y.
  rewrite -mean_sum; apply: eq_mean => s; rewrite -(big_mkord predT (fun y => (_ == y)%:R)).
  under eq_bigr do rewrite eq_sym.
  by rewrite sum_indicator count_uniq_mem ?iota_uniq // mem_iota.
rewrite mulr_suml; apply: ler_sum => y _.
rewrite occupancyE expr_div_n mulrA ler_wpM2r ?invr_ge0 ?exprn_ge0 ?ler0n //.
rewrite natrM ler_wpM2l ?ler0n //.
apply: le_trans (_ : y%:R ^+ n <= _); first by rewrite -natrX ler_nat stirling_upper.
by rewrite lerXn2r ?nnegrE ?ler0n // ler_nat -ltnS.
Qed.
End Occupancy.
