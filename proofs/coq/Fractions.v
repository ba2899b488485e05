(** Arithmetic on binary fractions is arithmetic in the field. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrint ssrZ ring.
From Helman Require Import Compatibility ExampleStatements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Definition of_nat (n : nat) : Q := inject_Z (Z.of_nat n).
Definition power (x : Q) (n : nat) : Q := iter n (Qmult x) 1%Q.
Definition less (x y : Q) : bool := ~~ Qle_bool y x.

Section Fractions.
Variable R : archiRealFieldType.
Local Notation number := (number R).

Definition whole (n : Z) : R := (int_of_Z n)%:~R.

Lemma whole_add m n : whole (Z.add m n) = whole m + whole n.
Proof. by rewrite /whole -intrD -rmorphD. Qed.

Lemma whole_mul m n : whole (Z.mul m n) = whole m * whole n.
Proof. by rewrite /whole -intrM -rmorphM. Qed.

Lemma whole_opp n : whole (Z.opp n) = - whole n.
Proof. by apply/eqP; rewrite -addr_eq0 -whole_add Z.add_opp_diag_l. Qed.

Lemma whole_nat n : whole (Z.of_nat n) = n%:R.
Proof. by elim: n => // n IH; rewrite Nat2Z.inj_succ whole_add IH -[n.+1]addn1 natrD. Qed.

Lemma whole_gt0 p : 0 < whole (Zpos p).
Proof. by rewrite ltr0n; apply/ssrnat.ltP/Pos2Nat.is_pos. Qed.

Lemma whole_neq0 p : whole (Zpos p) != 0. Proof. exact/lt0r_neq0/whole_gt0. Qed.

Lemma whole_le m n : (whole m <= whole n) = Z.leb m n.
Proof.
rewrite -subr_ge0 -whole_opp -whole_add /Z.leb Z.compare_antisym (Z.compare_sub n m) /Z.sub.
case: (Z.add n _) => [|p|p]; [exact: lexx | exact/ltW/whole_gt0 |].
by rewrite (whole_opp (Zpos p)) oppr_ge0 lt_geF ?whole_gt0.
Qed.

Lemma numberE x : number x = whole (Qnum x) / whole (Zpos (Qden x)). Proof. by []. Qed.

Lemma number_whole n : number (inject_Z n) = whole n. Proof. exact: divr1. Qed.
Lemma number_nat n : number (of_nat n) = n%:R. Proof. by rewrite number_whole whole_nat. Qed.
Lemma number_0 : number 0 = 0. Proof. exact: (number_nat 0). Qed.
Lemma number_1 : number 1 = 1. Proof. exact: (number_nat 1). Qed.

Lemma number_add x y : number (Qplus x y) = number x + number y.
Proof.
rewrite !numberE addf_div ?whole_neq0 // -!whole_mul -whole_add.
by [].
Qed.

Lemma number_mul x y : number (Qmult x y) = number x * number y.
Proof. by rewrite !numberE mulf_div -!whole_mul. Qed.

Lemma number_sub x y : number (Qminus x y) = number x - number y.
Proof. by rewrite number_add !numberE -mulNr -whole_opp. Qed.

Lemma number_div x y : number (Qdiv x y) = number x / number y.
Proof.
rewrite number_mul; congr (_ * _); rewrite [in RHS]numberE invf_div.
case: y => [[|p|p] d] //; first by rewrite [LHS]number_0 invr0 mulr0.
by rewrite numberE (whole_opp (Zpos d)) (whole_opp (Zpos p)) invrN mulrN mulNr.
Qed.

Lemma number_half : number (1 # 2) = 2%:R^-1. Proof. exact: mul1r. Qed.

Lemma number_power x n : number (power x n) = number x ^+ n.
Proof. by elim: n => [|n IH]; rewrite ?number_1 // exprS -IH -number_mul. Qed.

Lemma number_le x y : (number x <= number y) = Qle_bool x y.
Proof.
rewrite !numberE ler_pdivrMr ?whole_gt0 // mulrAC -(ler_pM2r (whole_gt0 (Qden y))).
by rewrite divfK ?whole_neq0 // -!whole_mul whole_le.
Qed.

Lemma number_lt x y : (number x < number y) = less x y.
Proof. by rewrite ltNge number_le. Qed.

Lemma number_eq x y : (number x == number y) = Qeq_bool x y.
Proof.
rewrite eq_le !number_le; apply/andP/idP => [[/Qle_bool_iff ? /Qle_bool_iff ?]|/Qeq_bool_iff same].
  exact/Qeq_bool_iff/Qle_antisym.
by split; apply/Qle_bool_iff/Qle_lteq; right; [|apply: Qeq_sym].
Qed.

Lemma same_number x y : Qeq_bool x y -> number x = number y.
Proof. by rewrite -number_eq => /eqP. Qed.

Lemma number_reduced x : number (Qred x) = number x.
Proof. exact/same_number/Qeq_bool_iff/Qred_correct. Qed.

End Fractions.
