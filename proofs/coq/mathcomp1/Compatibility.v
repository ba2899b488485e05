(** All that is particular to MathComp 1.15. It gives MathComp 2's names to what the proofs use,
    and makes the rationals of Rationals.v an ordered field. *)
From Coq Require Import Qcanon.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrZ.
From Helman Require Import Rationals.
Import Order.Theory Num.Theory.

Notation archiRealFieldType := archiFieldType (only parsing).
Notation gerDl := ger_addl (only parsing).
Notation gtrDl := gtr_addl (only parsing).
Notation gtr_pMr := gtr_pmulr (only parsing).
Notation lef_pV2 := lef_pinv (only parsing).
Notation lerD := ler_add (only parsing).
Notation lerDl := ler_addl (only parsing).
Notation lerXn2r := ler_expn2r (only parsing).
Notation ler_normD := ler_norm_add (only parsing).
Notation ler_wpDr := ler_paddr (only parsing).
Notation ler_pdivrMl := ler_pdivr_mull (only parsing).
Notation ler_pdivrMr := ler_pdivr_mulr (only parsing).
Notation ler_piMr := ler_pimulr (only parsing).
Notation ler_pM := ler_pmul (only parsing).
Notation ler_pM2l := ler_pmul2l (only parsing).
Notation ler_pM2r := ler_pmul2r (only parsing).
Notation lerB_dist := ler_sub_dist (only parsing).
Notation lerBlDr := ler_subl_addr (only parsing).
Notation ler_wiXn2l := ler_wiexpn2l (only parsing).
Notation ler_wpM2l := ler_wpmul2l (only parsing).
Notation ler_wpM2r := ler_wpmul2r (only parsing).
Notation lt_min := lt_minr (only parsing).
Notation ltf_pV2 := ltf_pinv (only parsing).
Notation ltrD := ltr_add (only parsing).
Notation ltrD2l := ltr_add2l (only parsing).
Notation ltrD2r := ltr_add2r (only parsing).
Notation ltrDl := ltr_addl (only parsing).
Notation ltrXn2r := ltr_expn2r (only parsing).
Notation ltr_iXn2l := ltr_iexpn2l (only parsing).
Notation ltr_leD := ltr_le_add (only parsing).
Notation ltrN2 := ltr_opp2 (only parsing).
Notation ltr_wpDl := ltr_paddl (only parsing).
Notation ltr_wpDr := ltr_paddr (only parsing).
Notation ltr_pdivlMr := ltr_pdivl_mulr (only parsing).
Notation ltr_pdivrMl := ltr_pdivr_mull (only parsing).
Notation ltr_pdivrMr := ltr_pdivr_mulr (only parsing).
Notation ltr_pM2l := ltr_pmul2l (only parsing).
Notation ltr_pM2r := ltr_pmul2r (only parsing).
Notation ltr_pwDr := ltr_spaddr (only parsing).

Canonical Qc_eqType := EqType Qc (CanEqMixin partsK).
Canonical Qc_choiceType := ChoiceType Qc (CanChoiceMixin partsK).
Canonical Qc_zmodType := ZmodType Qc (ZmodMixin Qcplus_assoc Qcplus_comm Qcplus_0_l add_opposite).
Canonical Qc_ringType :=
  RingType Qc (ComRingMixin Qcmult_assoc Qcmult_comm Qcmult_1_l Qcmult_plus_distr_l isT).
Canonical Qc_comRingType := ComRingType Qc Qcmult_comm.
Canonical Qc_unitRingType := UnitRingType Qc (FieldUnitMixin mul_inverse inverse_zero).
Canonical Qc_comUnitRingType := [comUnitRingType of Qc].
Lemma is_field : GRing.Field.mixin_of Qc_unitRingType. Proof. by []. Qed.
Canonical Qc_idomainType := IdomainType Qc (FieldIdomainMixin is_field).
Canonical Qc_fieldType := FieldType Qc is_field.
Definition Qc_order : realLeMixin Qc_idomainType :=
  RealLeMixin add_nonnegative mul_nonnegative only_zero difference_nonnegative has_sign
    absolute_opposite absolute_nonnegative (fun x y => erefl (below x y)).
Canonical Qc_porderType := POrderType ring_display Qc Qc_order.
Canonical Qc_latticeType := LatticeType Qc Qc_order.
Canonical Qc_distrLatticeType := DistrLatticeType Qc Qc_order.
Canonical Qc_orderType := OrderType Qc Qc_order.
Canonical Qc_numDomainType := NumDomainType Qc Qc_order.
Canonical Qc_normedZmodType := NormedZmodType Qc Qc Qc_order.
Canonical Qc_numFieldType := [numFieldType of Qc].
Canonical Qc_realDomainType := [realDomainType of Qc].
Canonical rationals := [realFieldType of Qc].
