(** Lemma 4.1: the limit of BD as alpha vanishes. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions Statements Laws Rows Limits Occupancy.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section VanishingAlpha.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (t : table) (a : R).
Let filter := small_filter R.

Lemma rising_0 a : rising a 0 = 1. Proof. exact: big_nil. Qed.

Lemma rising_first a n : rising a n.+1 = a * rising (a + 1) n.
Proof.
rewrite /rising /= big_cons addr0 (iotaDl 1 0) big_map.
by congr (_ * _); apply: eq_bigr => i _; rewrite natrD addrA.
Qed.

Lemma rising_gt0 a n : 0 < a -> 0 < rising a n.
Proof. by move=> ?; apply: prodr_gt0 => i _; rewrite ltr_wpDr ?ler0n. Qed.

Lemma rising_tends (f : R -> R) n :
  tends for_small f 0 -> tends for_small (fun x => rising (f x + 1) n) (rising 1 n).
Proof.
move=> vanishes; apply: (tends_product filter) => i;
  apply: (tends_add filter _ (tends_constant filter _)).
by rewrite -[X in tends _ _ X]add0r; apply: (tends_add filter vanishes (tends_constant filter _)).
Qed.

Definition cell_factor a ones zeros :=
  rising a ones * rising a zeros / rising (2%:R * a) (ones + zeros).

(** The first row of a cell gives a/2a. *)
Lemma cell_factor_first a ones zeros : 0 < a -> cell_factor a ones.+1 zeros =
  2%:R^-1 * (rising (a + 1) ones * rising a zeros / rising (2%:R * a + 1) (ones + zeros)).
Proof.
move=> a_gt0; rewrite /cell_factor addSn !rising_first -[a * _ * _]mulrA -mulf_div.
by rewrite [(2%:R * a)^-1]invfM [a * _]mulrCA divff ?mulr1 ?gt_eqF.
Qed.

Section Cell.
Variable a : R -> R.
Hypotheses (a_vanishes : tends for_small a 0) (a_gt0 : for_small (fun x => 0 < a x)).

Lemma occupied_cell_tends ones zeros :
  tends for_small (fun x => cell_factor (a x) ones.+1 zeros) (if zeros is 0%N then 2%:R^-1 else 0).
Proof.
apply: (tends_near_equal filter _
  (near_weaken filter a_gt0 (fun x => cell_factor_first ones zeros))).
have twice : tends for_small (fun x => 2%:R * a x) 0.
  by rewrite -(mulr0 2%:R); apply: (tends_mul filter (tends_constant filter _)).
have assemble limit : tends for_small (fun x => rising (a x) zeros) limit -> _ :=
  fun zeros_tend => tends_mul filter (tends_constant filter 2%:R^-1)
    (tends_div filter (tends_mul filter (rising_tends ones a_vanishes) zeros_tend)
       (rising_tends (ones + zeros) twice) (rising_gt0 _ ltr01)).
case: zeros => [|zeros] in assemble *.
  have := assemble 1 (tends_equal filter (tends_constant filter 1) (fun x => rising_0 _)).
  by rewrite addn0 mulr1 divff ?mulr1 // gt_eqF // rising_gt0 ?ltr01.
have := assemble _ (tends_equal filter (tends_mul filter a_vanishes (rising_tends zeros a_vanishes))
                                (fun x => rising_first _ _)).
by rewrite !(mul0r, mulr0).
Qed.

Lemma cell_tends ones zeros : tends for_small (fun x => cell_factor (a x) ones zeros)
  (if (ones == 0%N) || (zeros == 0%N) then 2%:R ^- ((ones != 0%N) || (zeros != 0%N)) else 0).
Proof.
case: ones => [|ones]; last by case: zeros (occupied_cell_tends ones zeros).
case: zeros => [|zeros].
  by apply: (tends_equal filter (tends_constant filter _)) => x;
    rewrite /cell_factor !rising_0 !mul1r.
apply: (tends_equal filter (occupied_cell_tends zeros 0)) => x.
by rewrite /cell_factor addnC [X in X / _]mulrC.
Qed.
End Cell.

Lemma tally_zero t c l : (tally t c l == 0%N) = ((c, l) \notin t).
Proof. by rewrite -has_pred1 has_count -eqn0Ngt. Qed.

Lemma mem_table t c : (c \in unzip1 t) = ((c, true) \in t) || ((c, false) \in t).
Proof.
apply/mapP/orP => [[[c' []] ? ->]|[] ?];
  [left | right | exists (c, true) | exists (c, false)] => //.
Qed.

Lemma BD0_by_cells M t : BD0 M t = \prod_(c <- cells M)
  (if (tally t c true == 0%N) || (tally t c false == 0%N)
   then 2%:R ^- ((tally t c true != 0%N) || (tally t c false != 0%N)) else 0).
Proof.
rewrite /BD0 /pure /occupied; elim: (cells M) => [|c rest IH]; rewrite ?big_nil ?invr1 //.
rewrite big_cons -IH /= !tally_zero !negbK -mem_table.
by case: (_ || _); case: (all _ _); rewrite /= ?mul0r ?mulr0 // exprD invfM.
Qed.

Theorem lemma_4_1_proved : lemma_4_1 R.
Proof.
move=> M t; suff : tends for_small (fun alpha => BD alpha M t) (BD0 M t) by [].
have q_gt0 : 0 < (2 * 2 ^ parents M)%:R :> R by rewrite ltr0n muln_gt0 expn_gt0.
rewrite BD0_by_cells; apply: (tends_product filter) => c; apply: cell_tends.
  rewrite -(mul0r (2 * 2 ^ parents M)%:R^-1); apply: (tends_mul filter _ (tends_constant filter _)).
  by move=> e ?; exists e => // x /andP[? ?]; rewrite subr0 gtr0_norm.
by exists 1 => // x /andP[? _]; apply: divr_gt0.
Qed.

Theorem lemma_4_1_range_proved : lemma_4_1_range R.
Proof.
move=> M N y N_gt0; rewrite leq_min; split=> [/and3P[y_gt0 small enough]|[t [rows inside _ <-]]].
  have range : (0 < y <= N)%N by rewrite y_gt0.
  have cells_used : unzip1 [seq (c, true) | c <- spread y N] = spread y N.
    by rewrite /unzip1 -map_comp map_id.
  exists [seq (c, true) | c <- spread y N]; rewrite /occupied cells_used; split.
  - by rewrite !size_map size_iota.
  - by move=> c; rewrite mem_spread // mem_cells => /leq_trans; apply.
  - by apply: pure_if => c _ /mapP[].
  - exact: distinct_spread.
rewrite -size_cells count_size -rows -(size_map fst t) distinct_le_size // !andbT -has_count.
case: t rows inside N_gt0 => [<- //|e t _ inside _].
by apply/hasP; exists e.1; rewrite ?inside ?mem_head.
Qed.

End VanishingAlpha.
