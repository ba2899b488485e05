(** Section 4.3: if theta is drawn from its prior, BD is the likelihood, and so is coherent. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Statements Laws Rows Coherence.
From Helman Require Import VanishingAlpha Placements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Urn.
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (M : model R) (a alpha : R).

Definition start alpha M := alpha / (2 * 2 ^ parents M)%:R.

Lemma start_gt0 alpha M : 0 < alpha -> 0 < start alpha M.
Proof. by move=> ?; rewrite divr_gt0 // ltr0n muln_gt0 expn_gt0. Qed.

Lemma rising_last a n : rising a n.+1 = rising a n * (a + n%:R).
Proof. by rewrite /rising -addn1 iotaD big_cat big_seq1. Qed.

Lemma urn_is_BD alpha M t : within (cells M) t -> urn (start alpha M) t = BD alpha M t.
Proof.
rewrite /BD -/(start alpha M); move: (start _ _) => a; elim: t => [_|[c l] t IH].
  by rewrite big1 // => c _; rewrite /= !rising_0 mulr1 divr1.
move=> /andP[among /IH before]; rewrite [LHS]/= before !(bigD1_seq c) //= mulrAC.
congr (_ * _); last by apply: eq_bigr => c'; rewrite !xpair_eqE eq_sym => /negbTE ->.
rewrite !xpair_eqE eqxx mulf_div; case: (l); rewrite /= !add0n !add1n ?addSn ?addnS !rising_last.
  by rewrite [in X in X / _]mulrAC.
by rewrite [in X in X / _ = _](esym (mulrA _ _ _)).
Qed.

Lemma urn_gt0 a t : 0 < a -> 0 < urn a t.
Proof.
move=> a_gt0; elim: t => [|[c l] t IH] /=; first exact: ltr01.
by rewrite mulr_gt0 // divr_gt0 // ltr_wpDr ?ler0n // mulr_gt0 ?ltr0n.
Qed.

Lemma urn_step a t c : 0 < a -> urn a ((c, true) :: t) + urn a ((c, false) :: t) = urn a t.
Proof.
move=> a_gt0; rewrite /= -mulrDr -mulrDl addrACA -natrD -mulr2n -[a *+ 2]mulr_natl.
by rewrite divff ?mulr1 // gt_eqF // ltr_wpDr ?ler0n // mulr_gt0 ?ltr0n.
Qed.

Lemma urn_total a space truth N : 0 < a ->
  \sum_(d <- datasets space N) urn a (table_of truth d) = (size (states space))%:R ^+ N.
Proof.
move=> a_gt0; elim: N => [|N IH]; first exact: big_seq1.
rewrite big_allpairs_dep exchange_big exprS -IH mulr_sumr; apply: eq_bigr => d _.
rewrite big_allpairs -sum_constant; apply: eq_bigr => s _; rewrite big_cons big_seq1.
exact: (urn_step _ (nth 0%N s truth)).
Qed.

Lemma features_gt0 space N : 0 < (size (states space))%:R ^- N :> R.
Proof. by rewrite invr_gt0 exprn_gt0 // ltr0n has_states. Qed.

Lemma prior_chance_gt0 alpha space truth N (event : pred dataset) d :
  0 < alpha -> d \in datasets space N -> event d -> 0 < prior_chance alpha space truth N event.
Proof.
move=> /(start_gt0 (model_at space truth)) a_gt0 possible occurs.
pose D := Law (datasets space N) (fun d =>
  (size (states space))%:R ^- N * urn (start alpha (model_at space truth)) (table_of truth d)).
have positive d' : 0 < weight D d' by rewrite mulr_gt0 ?features_gt0 ?urn_gt0.
exact: (@prob_gt0 _ _ D (fun d' _ => ltW (positive d')) event d).
Qed.

Theorem the_urn_is_a_law_proved : the_urn_is_a_law R.
Proof.
move=> alpha space truth N alpha_gt0; split=> [|d possible].
  rewrite /prior_chance -mulr_suml -mulr_sumr urn_total ?start_gt0 // mulr1 mulVf //.
  by rewrite -invr_eq0 gt_eqF ?features_gt0.
by apply: (prior_chance_gt0 _ alpha_gt0 possible) => /=.
Qed.

Theorem BD_is_coherent_under_its_prior_proved : BD_is_coherent_under_its_prior R.
Proof.
move=> alpha M M' N v v' alpha_gt0 P first second both [d possible occurs].
have proportional i event : (i < 2)%N -> P i event =
    \sum_(d <- datasets [:: M; M'] N)
      (size (states [:: M; M']))%:R ^- N * score [:: M; M'] (BD alpha) i d * (event d)%:R.
  move=> inside; apply: eq_big_seq => d' among.
  by rewrite urn_is_BD //; apply: table_within among.
apply: (ordered_as_own_chances (features_gt0 _ _) (fun E => proportional 0%N E isT)
                               (fun E => proportional 1%N E isT)).
all: exact: prior_chance_gt0 possible occurs.
Qed.

End Urn.
