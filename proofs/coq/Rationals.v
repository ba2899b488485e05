(** The rationals in binary, with the laws of an ordered field, so that the definitions can be
    evaluated as they stand. MathComp's own rationals count in unary. No theorem uses these. *)
From Coq Require Import QArith Qcanon.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrZ.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope Qc_scope.

Definition fraction (top bottom : Z) : Qc := Q2Qc (Qmake top (Z.to_pos bottom)).
Definition parts (x : Qc) : Z * Z := (Qnum x, Zpos (Qden x)).

Lemma partsK : cancel parts (fun p => fraction p.1 p.2).
Proof. by move=> x; apply: Qc_is_canon; case: x => [[top bottom] ?]; apply: Qred_correct. Qed.

Lemma add_opposite (x : Qc) : - x + x = 0. Proof. ring. Qed.

Lemma mul_inverse (x : Qc) : parts x != parts 0 -> / x * x = 1.
Proof. by move=> nonzero; apply: Qcmult_inv_l => zero; rewrite zero eqxx in nonzero. Qed.
Lemma inverse_zero : / 0 = 0. Proof. exact: Qc_is_canon. Qed.

Definition at_most (x y : Qc) : bool := Qle_bool x y.
Definition below (x y : Qc) : bool := (parts y != parts x) && at_most x y.
Definition absolute (x : Qc) : Qc := if at_most 0 x then x else - x.
Lemma at_mostP x y : reflect (x <= y) (at_most x y).
Proof. by apply: (iffP idP) => /Qle_bool_iff. Qed.

Lemma add_nonnegative x y : at_most 0 x -> at_most 0 y -> at_most 0 (x + y).
Proof. by move=> /at_mostP x0 /at_mostP y0; apply/at_mostP; apply: (Qcplus_le_compat 0 x 0 y). Qed.
Lemma mul_nonnegative x y : at_most 0 x -> at_most 0 y -> at_most 0 (x * y).
Proof.
by move=> /at_mostP x0 /at_mostP y0; apply/at_mostP; rewrite -(Qcmult_0_l y);
  apply: Qcmult_le_compat_r.
Qed.
Lemma only_zero x : at_most 0 x -> at_most x 0 -> x = 0.
Proof. by move=> /at_mostP ? /at_mostP ?; apply: Qcle_antisym. Qed.
Lemma difference_nonnegative x y : at_most 0 (y - x) = at_most x y.
Proof. by apply/at_mostP/at_mostP => /(Qcle_minus_iff x y). Qed.
Lemma has_sign x : at_most 0 x || at_most x 0.
Proof. by case: (Qclt_le_dec 0 x) => [/Qclt_le_weak|] /at_mostP ->; rewrite ?orbT. Qed.
Lemma absolute_opposite x : absolute (- x) = absolute x.
Proof.
rewrite /absolute -{1}[- x]Qcplus_0_l difference_nonnegative Qcopp_involutive.
have := has_sign x; have := @only_zero x.
by case: (at_most 0 x); case: (at_most x 0) => // ->.
Qed.
Lemma absolute_nonnegative x : at_most 0 x -> absolute x = x.
Proof. by rewrite /absolute => ->. Qed.
