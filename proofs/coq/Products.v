(** The printed and the corrected product of Theorem 4.2, as functions of the number of cells. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Limits.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Products.
Variable R : archiRealFieldType.
Local Notation half := (2%:R^-1 : R).

Lemma falling_factorial_step h y : (h ^_ y.+1)%:R = (h ^_ y)%:R * (h%:R - y%:R) :> R.
Proof.
rewrite ffactnSr natrM; case: (leqP y h) => [?|/ffact_small ->]; last by rewrite !mul0r.
by rewrite natrB.
Qed.

(** The chance that y cells, drawn without replacement from two classes of h, are of one class. *)
Lemma corrected_productE h y : (0 < y <= 2 * h)%N ->
  corrected_product R (2 * h) y * ((2 * h) ^_ y)%:R = 2%:R * (h ^_ y)%:R.
Proof.
rewrite /corrected_product; case: y => // y; elim: y => [_|y IH /= small].
  by rewrite big_geq // mul1r !ffactn1 natrM.
rewrite big_nat_recr //= ![(_ ^_ y.+2)%:R]falling_factorial_step mulrACA IH ?(ltnW small) //.
by rewrite divfK ?subr_eq0 ?eqr_nat ?gtn_eqF // natrM [_ / 2%:R]mulrC mulKf ?pnatr_eq0 // mulrA.
Qed.

(** A factor of either product, when [gone] cells are no longer there to draw. *)
Definition factor (gone q i : nat) : R := (q%:R / 2%:R - i%:R) / (q%:R - gone%:R).

Lemma cells_left gone q i : (gone <= i)%N -> (2 * i < q)%N -> 0 < q%:R - gone%:R :> R.
Proof.
by move=> few small; rewrite subr_gt0 ltr_nat (leq_ltn_trans _ small) // (leq_trans few) ?leq_pmull.
Qed.

Lemma factor_gt0 gone q i : (gone <= i)%N -> (2 * i < q)%N -> 0 < factor gone q i.
Proof.
move=> few small; rewrite divr_gt0 ?(cells_left few) //.
by rewrite subr_gt0 ltr_pdivlMr ?ltr0n // -natrM ltr_nat mulnC.
Qed.

Lemma factor_rises gone q q' i : (gone <= i)%N -> (0 < i)%N -> (2 * i < q)%N -> (q < q')%N ->
  factor gone q i < factor gone q' i.
Proof.
move=> few i_gt0 small more; have left := cells_left few small.
have left' := cells_left few (ltn_trans small more).
rewrite -subr_gt0 (_ : _ - _ =
  (q'%:R - q%:R) * ((2 * i)%:R - gone%:R) / (2%:R * ((q%:R - gone%:R) * (q'%:R - gone%:R)))).
  rewrite divr_gt0 ?mulr_gt0 ?ltr0n // subr_gt0 ltr_nat //.
  by rewrite (leq_ltn_trans few) // ltn_Pmull.
by rewrite /factor; field; rewrite !gt_eqF.
Qed.

Lemma factor_tends gone i : tends for_large (fun k => factor gone (2 ^ k) i) half.
Proof.
have vanishes : tends for_large (fun k => half ^+ k) 0.
  by apply: powers_vanish; rewrite half_lt1 ltW ?half_gt0.
have shifted (c d : R) : tends for_large (fun k => c + (- d) * half ^+ k) c.
  rewrite -[X in tends _ _ X]addr0 -(mulr0 (- d)).
  by apply: (tends_add large_filter) (tends_mul large_filter _ vanishes);
    apply: tends_constant large_filter _.
have := tends_div large_filter (shifted half i%:R) (shifted 1 gone%:R) ltr01; rewrite divr1.
move/(tends_equal large_filter); apply=> k; rewrite /factor exprVn -natrX.
have : (2 ^ k)%:R != 0 :> R by rewrite pnatr_eq0 expn_eq0.
move: (2 ^ k)%:R => q q_neq0; rewrite -[RHS]mul1r -[X in _ = X * _](divff q_neq0) mulf_div.
by congr (_ / _); field.
Qed.

Lemma product_rises_to_limit (gone : nat -> nat) y (D : nat -> R) :
  (forall i, gone i <= i)%N -> (1 < y)%N ->
  (forall k, D k = \prod_(1 <= i < y) factor (gone i) (2 ^ k) i) -> rises_to_limit y D.
Proof.
move=> few y_gt1 product; split=> [k k' range more|].
  rewrite !product; apply: ltr_prod_nat => // i /andP[i_gt0 iy].
  have small : (2 * i < 2 ^ k)%N by rewrite (leq_trans _ range) // ltn_mul2l.
  by rewrite ltW ?factor_gt0 ?factor_rises ?ltn_exp2l.
apply: (tends_equal large_filter _ product); rewrite -exprVn -prodr_const_nat.
by apply: (tends_product large_filter) => i; apply: factor_tends.
Qed.

Lemma corrected_product_rises y :
  (1 < y)%N -> rises_to_limit y (fun k => corrected_product R (2 ^ k) y).
Proof. by move=> ?; apply: (@product_rises_to_limit id). Qed.

Lemma printed_product_rises y :
  (1 < y)%N -> rises_to_limit y (fun k => printed_product R (2 ^ k) y).
Proof.
move=> ?; apply: (@product_rises_to_limit (fun=> 0%N)) => // k.
by apply: eq_bigr => i _; rewrite /factor subr0.
Qed.

Lemma corrected_product_gt0 q y : (2 * y <= q)%N -> 0 < corrected_product R q y.
Proof.
move=> range; rewrite /corrected_product big_nat; apply: prodr_gt0 => i /andP[_ iy].
by rewrite factor_gt0 // (leq_trans _ range) // ltn_mul2l.
Qed.
End Products.
