(** All that is particular to MathComp 2.3. It loads the Archimedean fields, and makes the
    rationals of Rationals.v an ordered field. *)
From Coq Require Import Qcanon.
From HB Require Import structures.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrZ.
From mathcomp Require Export archimedean.
From Helman Require Import Rationals.

HB.instance Definition _ := Choice.copy Qc (can_type partsK).
HB.instance Definition _ :=
  GRing.isZmodule.Build Qc Qcplus_assoc Qcplus_comm Qcplus_0_l add_opposite.
HB.instance Definition _ :=
  GRing.Zmodule_isComRing.Build Qc Qcmult_assoc Qcmult_comm Qcmult_1_l Qcmult_plus_distr_l isT.
HB.instance Definition _ := GRing.ComRing_isField.Build Qc mul_inverse inverse_zero.
HB.instance Definition _ :=
  Num.IntegralDomain_isLeReal.Build Qc add_nonnegative mul_nonnegative only_zero
    difference_nonnegative has_sign absolute_opposite absolute_nonnegative
    (fun x y => erefl (below x y)).
Definition rationals : realFieldType := Qc.
