(** Tests that the kernel can run on an example, and what follows when they pass. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions MethodStatements ExampleStatements.
From Helman Require Import Laws Rows Fractions Formulas Evaluator.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Definition symmetric_thetas (pr : Q) k :=
  let h := (expn 2 k)./2 in
  Thetas (nseq h (Qnum pr) ++ nseq h (Z.sub (Zpos (Qden pr)) (Qnum pr))) (Qden pr).

Definition any (y : Q) := true.

(** Every value of the example is the evaluator's. *)
Definition passes f (e : example) : bool :=
  let N := sample_size e in
  let table k := score_table f N k (symmetric_thetas (strength e) k) in
  let true_M := table (simple e) true in
  let random_M := table (simple e) false in
  let true_M' := table (complex e) true in
  let random_M' := table (complex e) false in
  less (1 - strength e) (strength e) &&
  all (fun x =>
    let v := Qeq_bool^~ (first_score x) in
    let v' := Qeq_bool^~ (second_score x) in
    let T := joint N true_M random_M' v any in
    let T' := joint N true_M' random_M v' any in
    let J := joint N true_M random_M' v v' in
    let J' := joint N true_M' random_M v' v in
    [&& less 0 J, less 0 J', Qeq_bool (T / (J' / T')) (first_ratio x) &
        Qeq_bool (T' / (J / T)) (second_ratio x)]) (values e).

(** The example has the scores v and v', and their ratios pass the test. *)
Definition has_ratios (e : example) v v' (test : Q -> Q -> bool) :=
  has (fun x => [&& Qeq_bool (first_score x) v, Qeq_bool (second_score x) v' &
                    test (first_ratio x) (second_ratio x)]) (values e).

Lemma all_In T (P : pred T) s x : all P s -> List.In x s -> P x.
Proof. by elim: s => //= y s IH /andP[? /IH ?] [<-|]. Qed.

Lemma has_In T (P : pred T) s : has P s -> exists2 x, List.In x s & P x.
Proof.
elim: s => //= y s IH /orP[?|/IH[x ? ?]]; first by exists y => //; left.
by exists x => //; right.
Qed.

Section Checks.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (EV : measure R).
Local Notation number := (number R).

Lemma symmetric_described pr M : less (1 - pr) pr -> symmetric (number pr) M ->
  described M (symmetric_thetas pr (parents M)).
Proof.
rewrite -(number_lt R) number_sub number_1 => /lt_eqF different [two balanced].
rewrite /described /= map_cat !map_nseq -size_cells -(size_map (theta M)).
have -> : number (Qnum pr # Qden pr) = number pr by [].
have -> : number (Z.sub (Zpos (Qden pr)) (Qnum pr) # Qden pr) = 1 - number pr.
  by rewrite !numberE [whole _ _]whole_add whole_opp mulrBl divff // whole_neq0.
set s := map _ _; set p := number pr in different two balanced *.
have sorted : perm_eq s (nseq (count_mem p s) p ++ nseq (count_mem (1 - p) s) (1 - p)).
  apply/allP => x _; rewrite /= count_cat !count_nseq /=.
  have [<-|not_p] := eqVneq p x; first by rewrite different mul1n addn0.
  have [<-|not_q] := eqVneq (1 - p) x; first by rewrite mul1n.
  by apply/eqP/count_memPn/mapP => -[c /two[] -> at_c]; rewrite at_c eqxx in not_p not_q.
have same : count_mem (1 - p) s = count_mem p s by rewrite !count_map.
by rewrite (perm_size sorted) size_cat !size_nseq same addnn doubleK -{2}same.
Qed.

Lemma decides_score v : decides (Qeq_bool^~ v) (pred1 (number v)).
Proof. by move=> y; apply: number_eq. Qed.

Section Measure.
Variables (f : formula) (EV : measure R).
Hypotheses (f_computes : computes f EV) (EV_unordered : ignores_order EV).

(** The evaluator's chances, as they occur in an evaluation ratio. *)
Lemma evaluated space truth i N x x' v v' :
  (truth < size space)%N -> i \in others space truth ->
  described (model_at space truth) x -> described (model_at space i) x' ->
  let E := scores space EV truth (number v) in
  let E' := scores space EV i (number v') in
  let value test test' := number (joint N
    (score_table f N (parents (model_at space truth)) x true)
    (score_table f N (parents (model_at space i)) x' false) test test') in
  [/\ chance space truth N E = value (Qeq_bool^~ v) any,
      chance space truth N E' = value any (Qeq_bool^~ v'),
      chance space truth N (fun d => E d && E' d) = value (Qeq_bool^~ v) (Qeq_bool^~ v') &
      chance space truth N (fun d => E' d && E d) = value (Qeq_bool^~ v) (Qeq_bool^~ v')].
Proof.
move=> inside random has_x has_x' E E' value.
have always : decides any (predT : pred R) by [].
have correct := evaluator_correct N f_computes EV_unordered inside random has_x has_x'.
rewrite /value -(correct _ _ _ _ (decides_score v) always).
rewrite -(correct _ _ _ _ always (decides_score v')).
rewrite -(correct _ _ _ _ (decides_score v) (decides_score v')).
by split=> //; rewrite !chanceE; apply: eq_prob => d; rewrite andbC.
Qed.

Lemma passes_exact e : passes f e -> exact_for EV e.
Proof.
move=> /andP[informative all_pass] M M' sym k sym' k' v v' r r' /(all_In all_pass).
have := symmetric_described informative sym; have := symmetric_described informative sym'.
move=> has_x' has_x; cbv beta zeta; rewrite -k -k' -!(number_lt R) number_0.
move=> /and4P[J_gt0 J'_gt0 /(same_number R) <- /(same_number R) <-]; set N := sample_size e.
have [T _ J _] := @evaluated [:: M; M'] 0%N 1%N N _ _ v v' isT isT has_x has_x'.
have [T' _ _ J'] := @evaluated [:: M; M'] 1%N 0%N N _ _ v' v isT isT has_x' has_x.
have [swapped_T' _ _ _] := @evaluated [:: M'; M] 0%N 1%N N _ _ v' v isT isT has_x' has_x.
have [swapped_T _ _ swapped_J] := @evaluated [:: M'; M] 1%N 0%N N _ _ v v' isT isT has_x has_x'.
rewrite /achievable /ratio /evaluation_ratio /chance_given !number_div.
by rewrite J J' T T' swapped_T' swapped_T swapped_J.
Qed.
End Measure.

Section Example.
Variables (EV : measure R) (e : example).
Hypothesis exact_values : exact_for EV e.

Lemma ratios_pass v v' test : has_ratios e v v' test -> for_pairs e (fun M M' =>
  achievable EV (sample_size e) M M' (number v) (number v') /\
  exists r r', [/\ test r r', ratio EV (sample_size e) M M' (number v) (number v') = number r &
                   ratio EV (sample_size e) M' M (number v') (number v) = number r']).
Proof.
case/has_In=> -[w w' r r'] among /and3P[/(same_number R) <- /(same_number R) <- ok].
move=> M M' sym k sym' k'; have [? ? ?] := exact_values sym k sym' k' among.
by split=> //; exists r, r'.
Qed.

Lemma odds_pass v v' low high :
  has_ratios e v v' (fun r r' => less low (r / r') && less (r / r') high) ->
  odds_between EV e v v' low high.
Proof.
move=> /ratios_pass pass M M' sym k sym' k'; rewrite /odds.
have [_ [r [r' [ok -> ->]]]] := pass M M' sym k sym' k'.
by rewrite -number_div !number_lt.
Qed.
End Example.

(** An example has a pair of models, so what it says of them all is not empty. *)
Lemma some_pair e (P : model R -> model R -> Prop) : (0 < simple e)%N && (0 < complex e)%N ->
  for_pairs e P ->
  P (alternating (simple e) (number (strength e))) (alternating (complex e) (number (strength e))).
Proof. by case/andP=> ? ?; apply=> //; apply: alternating_symmetric. Qed.

Lemma odds_at_most EV e v v' low high bound : odds_between EV e v v' low high ->
  (0 < simple e)%N && (0 < complex e)%N -> Qle_bool high bound ->
  ~ for_pairs e (fun M M' => odds EV (sample_size e) M M' v v' > number bound).
Proof.
move=> between sizes; rewrite -(number_le R) => below /(some_pair sizes).
by have /andP[_ /lt_le_trans/(_ below)/lt_gtF ->] := some_pair sizes between.
Qed.

Lemma complex_favoured e :
  all (fun x => less (first_ratio x) (second_ratio x)) (values e) -> favours_the_complex R e.
Proof. by move=> each x /(all_In each); rewrite number_lt. Qed.

End Checks.
