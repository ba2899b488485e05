(** The algebra of limits, once for every sense of "near". *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** What the proofs need of "for large n" or "for small a". *)
Record is_filter T (near : (T -> Prop) -> Prop) : Prop := IsFilter {
  near_always (P : T -> Prop) : (forall x, P x) -> near P;
  near_both (P Q S : T -> Prop) : near P -> near Q -> (forall x, P x -> Q x -> S x) -> near S }.

Lemma large_filter : is_filter for_large.
Proof.
split=> [P always|P Q S [m p] [m' q] both]; first by exists 0%N.
by exists (maxn m m') => n; rewrite geq_max => /andP[/p ? /q ?]; apply: both.
Qed.

Lemma small_filter (R : realFieldType) : is_filter (@for_small R).
Proof.
split=> [P always|P Q S [b b_gt0 p] [b' b'_gt0 q] both]; first by exists 1.
exists (Num.min b b') => [|a]; rewrite lt_min ?b_gt0 // => /and3P[a_gt0 ? ?].
by apply: both; [apply: p | apply: q]; rewrite a_gt0.
Qed.

Section Algebra.
Variables (R : realFieldType) (T : Type) (near : (T -> Prop) -> Prop).
Hypothesis filter : is_filter near.
Implicit Types (f g : T -> R) (a b : R).

Lemma near_weaken (P Q : T -> Prop) : near P -> (forall x, P x -> Q x) -> near Q.
Proof. by move=> p weaker; apply: (near_both filter p p) => x /weaker. Qed.

Lemma tends_constant a : tends near (fun=> a) a.
Proof. by move=> e ?; apply: (near_always filter) => x; rewrite subrr normr0. Qed.

(** f is at most C times as far from a as g is from its limit. *)
Lemma tends_dominated C f g a b :
  tends near g b -> near (fun x => `|f x - a| <= C * `|g x - b|) -> tends near f a.
Proof.
move=> g_tends bound e e_gt0; have C_gt0 : 0 < `|C| + 1 by rewrite ltr_wpDl.
apply: (near_both filter bound (g_tends _ (divr_gt0 e_gt0 C_gt0))) => x /le_lt_trans below.
rewrite ltr_pdivlMr // mulrC => close; apply/below/le_lt_trans/close.
by rewrite ler_wpM2r // ler_wpDr // ler_norm.
Qed.

Lemma tends_near_equal f g a : tends near g a -> near (fun x => f x = g x) -> tends near f a.
Proof. by move=> g_tends same e /g_tends close; apply: (near_both filter same close) => x ->. Qed.

Lemma tends_equal f g a : tends near g a -> (forall x, f x = g x) -> tends near f a.
Proof. by move=> g_tends /(near_always filter); apply: tends_near_equal. Qed.

Lemma tends_add f g a b :
  tends near f a -> tends near g b -> tends near (fun x => f x + g x) (a + b).
Proof.
move=> f_tends g_tends e e_gt0; have half_e : 0 < e / 2%:R by rewrite divr_gt0 ?ltr0n.
apply: (near_both filter (f_tends _ half_e) (g_tends _ half_e)) => x f_close g_close.
rewrite opprD addrACA; apply: le_lt_trans (ler_normD _ _) _.
by rewrite -[e](divfK (x := 2%:R)) ?pnatr_eq0 // mulr_natr mulr2n ltrD.
Qed.

Lemma tends_mul f g a b :
  tends near f a -> tends near g b -> tends near (fun x => f x * g x) (a * b).
Proof.
move=> f_tends g_tends; rewrite -[a * b]add0r.
apply: (@tends_equal _ (fun x => f x * (g x - b) + f x * b)) => [|x]; last by rewrite -mulrDr subrK.
apply: tends_add.
  apply: (tends_dominated (C := 1 + `|a|) g_tends);
    apply: near_weaken (f_tends _ ltr01) _ => x close.
  by rewrite subr0 normrM ler_wpM2r // -lerBlDr (le_trans (lerB_dist _ _)) // ltW.
apply: (tends_dominated (C := `|b|) f_tends); apply: (near_always filter) => x.
by rewrite -mulrBl normrM mulrC.
Qed.

Lemma tends_above f a b : tends near f a -> b < a -> near (fun x => b < f x).
Proof.
move=> f_tends; rewrite -subr_gt0 => /f_tends close; apply: near_weaken close _ => x.
by rewrite ltr_distl subKr => /andP[].
Qed.

Lemma tends_below f a b : tends near f a -> a < b -> near (fun x => f x < b).
Proof.
move=> f_tends; rewrite -subr_gt0 => /f_tends close; apply: near_weaken close _ => x.
by rewrite ltr_distl [a + (b - a)]addrC subrK => /andP[].
Qed.

Lemma tends_ordered f g a b :
  tends near f a -> tends near g b -> a < b -> near (fun x => f x < g x).
Proof.
move=> f_tends g_tends /midf_lt[low high].
by apply: (near_both filter (tends_below f_tends low) (tends_above g_tends high)) => x;
  apply: lt_trans.
Qed.

Lemma tends_inverse f a : tends near f a -> 0 < a -> tends near (fun x => (f x)^-1) a^-1.
Proof.
move=> f_tends a_gt0; have [] := midf_lt a_gt0; move: (_ / _) => low low_gt0 low_lt.
apply: (tends_dominated (C := low^-1 / a) f_tends).
apply: near_weaken (tends_above f_tends low_lt) _ => x above; have f_gt0 := lt_trans low_gt0 above.
have -> : (f x)^-1 - a^-1 = (f x)^-1 / a * (a - f x).
  by rewrite mulrBr divfK ?gt_eqF // mulrAC mulVf ?gt_eqF // mul1r.
rewrite normrM distrC ler_wpM2r // gtr0_norm ?divr_gt0 ?invr_gt0 // ler_pM2r ?invr_gt0 //.
by rewrite lef_pV2 ?ltW.
Qed.

Lemma tends_div f g a b :
  tends near f a -> tends near g b -> 0 < b -> tends near (fun x => f x / g x) (a / b).
Proof. by move=> f_tends g_tends ?; apply/tends_mul/tends_inverse. Qed.

Lemma tends_product I (s : seq I) (f : I -> T -> R) (a : I -> R) :
  (forall i, tends near (f i) (a i)) ->
  tends near (fun x => \prod_(i <- s) f i x) (\prod_(i <- s) a i).
Proof.
move=> each; elim: s => [|i s IH]; rewrite ?big_nil ?big_cons.
  by apply: tends_equal (tends_constant 1) _ => x; rewrite big_nil.
by apply: tends_equal (tends_mul (each i) IH) _ => x; rewrite big_cons.
Qed.
End Algebra.

Lemma limit_unique (R : realFieldType) (f : nat -> R) a b :
  tends for_large f a -> tends for_large f b -> a = b.
Proof.
have not_less c d : tends for_large f c -> tends for_large f d -> d <= c.
  move=> to_c to_d; rewrite leNgt; apply/negP => /(tends_ordered large_filter to_c to_d)[n].
  by move/(_ n (leqnn n)); rewrite ltxx.
by move=> to_a to_b; apply/le_anti; rewrite !not_less.
Qed.

(** By Bernoulli's inequality, r^n is at most 1/(1 + n(1 - r)). *)
Lemma powers_vanish (R : archiRealFieldType) (r : R) :
  0 <= r < 1 -> tends for_large (fun n => r ^+ n) 0.
Proof.
case/andP=> r_ge0 r_lt1 e e_gt0; have gap : 0 < 1 - r by rewrite subr_gt0.
have bernoulli n : r ^+ n * ((1 - r) * n%:R) <= 1 - r ^+ n.
  rewrite -[1 - r ^+ n]opprB subrX1 -mulNr opprB mulrCA ler_pM2l // mulr_natr.
  rewrite -[n in _ *+ n]card_ord -sumr_const; apply: ler_sum => i _.
  by rewrite ler_wiXn2l ?(ltW r_lt1) // ltnW.
have bound_gt0 : 0 < (e * (1 - r))^-1 by rewrite invr_gt0 mulr_gt0.
exists (Num.bound (e * (1 - r))^-1) => n; rewrite -(ler_nat R).
move=> /(lt_le_trans (archi_boundP (ltW bound_gt0))) large.
have n_gt0 := lt_trans bound_gt0 large.
rewrite subr0 ger0_norm ?exprn_ge0 // -(ltr_pM2r (mulr_gt0 gap n_gt0)).
apply: le_lt_trans (bernoulli n) (@le_lt_trans _ _ 1 _ _ _ _);
  first by rewrite gerDl oppr_le0 exprn_ge0.
by rewrite mulrA -ltr_pdivrMl ?mulr_gt0 // mulr1.
Qed.
