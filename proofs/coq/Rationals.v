(** The rationals in binary, as an ordered field, so that the definitions can be evaluated.
    MathComp's own rationals count in unary. No theorem depends on this file. *)
From Coq Require Import QArith Qcanon.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrZ.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope Qc_scope.

Definition fraction (top bottom : Z) : Qc := Q2Qc (Qmake top (Z.to_pos bottom)).
Definition parts (x : Qc) : Z * Z := (Qnum x, Zpos (Qden x)).

Lemma partsK : cancel parts (fun p => fraction p.1 p.2).
Proof. by move=> x; apply: Qc_is_canon; case: x => [[top bottom] ?]; apply: Qred_correct. Qed.

Canonical Qc_eqType := EqType Qc (CanEqMixin partsK).
Canonical Qc_choiceType := ChoiceType Qc (CanChoiceMixin partsK).

Lemma add_opposite (x : Qc) : - x + x = 0. Proof. ring. Qed.
Canonical Qc_zmodType := ZmodType Qc (ZmodMixin Qcplus_assoc Qcplus_comm Qcplus_0_l add_opposite).
Canonical Qc_ringType :=
  RingType Qc (ComRingMixin Qcmult_assoc Qcmult_comm Qcmult_1_l Qcmult_plus_distr_l isT).
Canonical Qc_comRingType := ComRingType Qc Qcmult_comm.

Lemma mul_inverse (x : Qc) : x != 0 -> / x * x = 1. Proof. by move/eqP/Qcmult_inv_l. Qed.
Lemma inverse_zero : / 0 = 0. Proof. exact: Qc_is_canon. Qed.
Canonical Qc_unitRingType := UnitRingType Qc (FieldUnitMixin mul_inverse inverse_zero).
Canonical Qc_comUnitRingType := [comUnitRingType of Qc].
Lemma is_field : GRing.Field.mixin_of Qc_unitRingType. Proof. by []. Qed.
Canonical Qc_idomainType := IdomainType Qc (FieldIdomainMixin is_field).
Canonical Qc_fieldType := FieldType Qc is_field.

Definition at_most (x y : Qc) : bool := Qle_bool x y.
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

Definition Qc_order : realLeMixin Qc_idomainType :=
  RealLeMixin add_nonnegative mul_nonnegative only_zero difference_nonnegative has_sign
    absolute_opposite absolute_nonnegative (fun x y => erefl ((y != x) && at_most x y)).
Canonical Qc_porderType := POrderType ring_display Qc Qc_order.
Canonical Qc_latticeType := LatticeType Qc Qc_order.
Canonical Qc_distrLatticeType := DistrLatticeType Qc Qc_order.
Canonical Qc_orderType := OrderType Qc Qc_order.
Canonical Qc_numDomainType := NumDomainType Qc Qc_order.
Canonical Qc_normedZmodType := NormedZmodType Qc Qc Qc_order.
Canonical Qc_numFieldType := [numFieldType of Qc].
Canonical Qc_realDomainType := [realDomainType of Qc].
Canonical rationals := [realFieldType of Qc].
