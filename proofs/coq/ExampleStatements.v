(** What is claimed of the paper's examples. Statements.v says how to read this file.

    Where the paper prints an estimate, the exact value stands here. Each holds for every pair of
    symmetric models, whichever of their cells have pr. The proofs are in Examples.v. *)
From Coq Require Import QArith.
From mathcomp Require Import all_ssreflect ssralg ssrnum ssrint ssrZ.
From Helman Require Import Compatibility Definitions Statements MethodStatements.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

(** [Ratios v v' R R'] has two scores and their evaluation ratios, as fractions.
    [Example N pr k k' values] has them for N rows, and symmetric models of k and k' parents. *)
Record ratios := Ratios
  { first_score : Q; second_score : Q; first_ratio : Q; second_ratio : Q }.
Record example := Example
  { sample_size : nat; strength : Q; simple : nat; complex : nat; values : seq ratios }.

Section ExampleStatements.
Variable R : archiRealFieldType.
Implicit Types (M : model R) (EV : measure R).

(** A fraction as a number of the field. *)
Definition number (x : Q) : R := (int_of_Z (Qnum x))%:~R / (int_of_Z (Zpos (Qden x)))%:~R.

(** P holds of every pair of models that fits the example. *)
Definition for_pairs (e : example) (P : model R -> model R -> Prop) := forall M M',
  symmetric (number (strength e)) M -> parents M = simple e ->
  symmetric (number (strength e)) M' -> parents M' = complex e -> P M M'.

(** Each pair of scores in the example is achievable, and has the ratios that are given. *)
Definition exact_for EV (e : example) := for_pairs e (fun M M' =>
  forall v v' r r', List.In (Ratios v v' r r') (values e) ->
  [/\ achievable EV (sample_size e) M M' (number v) (number v'),
      ratio EV (sample_size e) M M' (number v) (number v') = number r &
      ratio EV (sample_size e) M' M (number v') (number v) = number r']).

(** The odds R/R' at the scores v and v' lie between two bounds. Above 1 they favour M. *)
Definition odds EV N M M' (v v' : Q) : R :=
  ratio EV N M M' (number v) (number v') / ratio EV N M' M (number v') (number v).
Definition odds_between EV (e : example) (v v' low high : Q) :=
  for_pairs e (fun M M' => number low < odds EV (sample_size e) M M' v v' < number high).

(** * Example 3.1 *)

Definition common : model R := Model 2 (fun c => if c == 3%N then 0 else 1).
Definition reversed : model R := Model 2 (fun c => if c == 3%N then 1 else 0).

(** [ex-3.1] With one row and q common models, a true model surely has the likelihood 1. If random,
    the reversed model has it with chance 6/16, and a common one with chance (10q - 4)/(16q). Yet
    both evaluation ratios are 16/6. *)
Definition example_3_1 := forall q i, (i < q)%N ->
  let space := rcons (nseq q common) reversed in
  let perfect j := scores space likelihood j 1 in
  [/\ chance space i 1 (perfect i) = 1 /\ chance space q 1 (perfect q) = 1,
      chance_if_random space q 1 (perfect q) = 6%:R / 16%:R,
      chance_if_random space i 1 (perfect i) = (10%:R * q%:R - 4%:R) / (16%:R * q%:R),
      evaluation_ratio space likelihood 1 i q 1 1 = 16%:R / 6%:R &
      evaluation_ratio space likelihood 1 q i 1 1 = 16%:R / 6%:R].

(** * Example 4.1: the apparent error *)

Definition ER_ties := Example 10 0.8 1 5 [::
  Ratios 0 0
    (15251007013785299864217186648 / 691592802457679987392578125)
    (2837396653727497649156685888 / 2188394183340404242275390625);
  Ratios 1 1
    (727850929904724104535249848 / 76949271516387930326171875)
    (90981366238090513066906231 / 118128104039894313904296875);
  Ratios 2 2
    (1216735620017643197136 / 452079216594203365625)
    (1216735620017643197136 / 2637494139481417428125);
  Ratios 3 3
    (50448288493115409408 / 77996367330138671875)
    (50448288493115409408 / 195023647964552734375);
  Ratios 4 4 (8174884343808 / 60481032734375) (457793523253248 / 4017542024921875)].
Definition ER_unequal := Example 10 0.8 1 5 [::
  Ratios 1 0
    (7829902514872225173415991928 / 1234174685082114802548828125)
    (7829902514872225173415991928 / 6065143354104438602333984375)].

(** [ex-4.1] The exact R and R' at the ties from 0 to 4. *)
Definition example_4_1 := exact_for ER ER_ties.

(** [ex-4.1-unequal] The exact R and R' at ER = (1, 0). *)
Definition example_4_1_unequal := exact_for ER ER_unequal.

(** [ex-4.1-odds] The odds at ER = (0, 0) lie between 17.008012 and 17.008013. *)
Definition example_4_1_odds := odds_between ER ER_ties 0 0 17.008012 17.008013.

(** [ex-4.1-reversal] The odds at ER = (1, 0) lie between 4.914331 and 4.914332. *)
Definition example_4_1_reversal := odds_between ER ER_unequal 1 0 4.914331 4.914332.

(** * Example 4.2: the leave-one-out error *)

Definition XER_best := Example 10 0.8 1 2 [::
  Ratios 0 0
    (15642582115647734611 / 2380782328789062500)
    (62570328462590938444 / 12255316995224609375);
  Ratios (1 / 2) (1 / 2) (856213123103 / 111849303750) (3560137726 / 6881356875);
  Ratios (1 / 2) 0 (3080390082718429 / 334355248046875) (3080390082718429 / 5076762264062500)].

(** [ex-4.2] The exact R and R' at XER = (0, 0), (1/2, 1/2) and (1/2, 0). *)
Definition example_4_2 := exact_for XER XER_best.

(** [ex-4.2-order] All three pairs of scores favour M. *)
Definition example_4_2_order :=
  [/\ odds_between XER XER_best 0 0 1.2869 1.2870,
      odds_between XER XER_best (1 / 2) (1 / 2) 14.7963 14.7964 &
      odds_between XER XER_best (1 / 2) 0 15.1837 15.1838].

(** [ex-4.2-odds] The odds at XER = (1/2, 0) do not exceed 16. *)
Definition example_4_2_odds_is_false :=
  ~ for_pairs XER_best (fun M M' => odds XER 10 M M' (1 / 2) 0 > number 16).

(** [ex-4.2-odds-corrected] The odds at XER = (1/2, 0) lie between 15.183737 and 15.183738. *)
Definition example_4_2_odds_corrected := odds_between XER XER_best (1 / 2) 0 15.183737 15.183738.

(** [ex-4.2-footnote-pattern] The class counts (2, 1), (7, 0) do not have XER = 1/2. *)
Definition example_4_2_footnote_is_false :=
  ~ forall M t, pattern_of M t = [:: (2, 1); (7, 0)]%N -> XER M t = number (1 / 2).

(** [ex-4.2-footnote-pattern-corrected] The class counts (2, 1), (7, 0) have XER = 2, and the counts
    (1, 0), (9, 0) have 1/2. *)
Definition example_4_2_footnote_corrected := forall M t,
  (pattern_of M t = [:: (2, 1); (7, 0)]%N -> XER M t = number 2) /\
  (pattern_of M t = [:: (1, 0); (9, 0)]%N -> XER M t = number (1 / 2)).

Definition XER_four_rows := Example 4 0.8 1 2 [::
  Ratios 0 0 (1606196 / 2036875) (3212392 / 3651875)].

(** [sec-4.2-direction] With four rows, a tie at XER = 0 does not favour the simpler model. *)
Definition section_4_2_direction_is_false :=
  exact_for XER XER_four_rows /\ ~ for_pairs XER_four_rows (fun M M' => odds XER 4 M M' 0 0 > 1).

(** * The first Example 4.3: BD with vanishing alpha *)

Definition BD_noiseless_ties := Example 10 1 3 5 [::
  Ratios (1 / 2 ^ 5) (1 / 2 ^ 5) (2211877125 / 198217997) (98415 / 3661);
  Ratios (1 / 2 ^ 6) (1 / 2 ^ 6) (7435613717 / 735258277) (57896881 / 3268373);
  Ratios (1 / 2 ^ 7) (1 / 2 ^ 7) (13876065 / 2046983) (72030 / 7481)].
Definition BD_noisy_ties := Example 10 0.8 3 5 [::
  Ratios (1 / 2 ^ 5) (1 / 2 ^ 5)
    (1428959322938602472193 / 752952213553369140625)
    (1589498690699224107 / 492498269603515625);
  Ratios (1 / 2 ^ 6) (1 / 2 ^ 6)
    (15447522724041779 / 6735558810531875)
    (841967311988929 / 258433501877125);
  Ratios (1 / 2 ^ 7) (1 / 2 ^ 7) (2023717074078 / 941544326473) (78787650270 / 29873260663);
  Ratios (1 / 2 ^ 8) (1 / 2 ^ 8) (48817642739 / 27757370747) (271510805 / 138377771)].
Definition BD_rare_tie := Example 10 1 3 5 [::
  Ratios (1 / 2 ^ 4) (1 / 2 ^ 4) (209134554295 / 25808718007) (1163151025 / 58834993)].
Definition BD_unequal := Example 10 1 1 3 [::
  Ratios (1 / 2 ^ 2) (1 / 2 ^ 3) (3577 / 517) (511 / 3)].

(** Every pair of scores in the example has R < R'. *)
Definition favours_the_complex (e : example) :=
  forall x, List.In x (values e) -> number (first_ratio x) < number (second_ratio x).

(** [ex-4.3-bd] The exact R and R' at the ties for pr = 1 and pr = 0.8, each with R < R'. *)
Definition example_4_3_BD :=
  [/\ exact_for BD0 BD_noiseless_ties, favours_the_complex BD_noiseless_ties,
      exact_for BD0 BD_noisy_ties & favours_the_complex BD_noisy_ties].

(** [ex-4.3-bd-rare] The exact R and R' at the tie 2^-4 for pr = 1, with R < R'. *)
Definition example_4_3_BD_rare := exact_for BD0 BD_rare_tie /\ favours_the_complex BD_rare_tie.

(** [ex-4.3-bd-limit] At the scores 1/4 and 1/8, R does not tend to 64/6. *)
Definition example_4_3_BD_limit_is_false :=
  ~ for_pairs BD_unequal (fun M M' => tends for_large (BD_ratio M M' 2 3) (64%:R / 6%:R)).

(** [ex-4.3-bd-limit-corrected] At the scores 1/4 and 1/8, R tends to 7. *)
Definition example_4_3_BD_limit_corrected :=
  for_pairs BD_unequal (fun M M' => tends for_large (BD_ratio M M' 2 3) 7%:R).

(** [ex-4.3-bd-unequal] The exact R and R' at the scores 1/4 and 1/8, for N = 10. *)
Definition example_4_3_BD_unequal := exact_for BD0 BD_unequal.

(** [ex-4.3-bd-odds] For N = 10, M' is between 24.619 and 24.62 times as likely as M. *)
Definition example_4_3_BD_odds :=
  odds_between BD0 BD_unequal (1 / 2 ^ 2) (1 / 2 ^ 3) (1 / 24.62) (1 / 24.619).

(** * The second Example 4.3: MDL *)

(** 4^MDL for the even split of one parent, and for a perfect fit of two, given 2^DL_graph. *)
Definition even_split (graphs : Q) : Q := (graphs ^ 2 * 10 ^ 2 / (11664 / 9765625) ^ 2)%Q.
Definition perfect_fit (graphs : Q) : Q := (graphs ^ 2 * 10 ^ 4)%Q.

Definition MDL_unequal := Example 10 0.7 1 2 [::
  Ratios (even_split (1000 * 1000)) (perfect_fit (1000 * 499500))
    (38657487212175890109051 / 59267927696165000000000)
    (198772564991828971 / 29539605000000000)].
Definition MDL_LB_unequal := Example 10 0.7 1 2 [::
  Ratios (even_split 1000) (perfect_fit (1000 ^ 2))
    (38657487212175890109051 / 59267927696165000000000)
    (198772564991828971 / 29539605000000000)].

(** [ex-4.3-mdl-lengths] Among 1000 features, the exact scores of the counts (3, 2), (2, 3) and of
    a perfect fit with two parents. The first is the better. *)
Definition example_4_3_MDL_lengths := forall M M' (t t' : table),
  parents M = 1%N -> size t = 10%N -> pattern_of M t = [:: (3, 2); (2, 3)]%N ->
  parents M' = 2%N -> size t' = 10%N -> pure M' t' ->
  [/\ MDL 1000 M t = number (even_split (1000 * 1000)),
      MDL 1000 M' t' = number (perfect_fit (1000 * 499500)) & MDL 1000 M t < MDL 1000 M' t'].

(** [ex-4.3-mdl] The exact R and R' for the even split against the perfect fit. *)
Definition example_4_3_MDL := exact_for (MDL 1000) MDL_unequal.

(** [ex-4.3-mdl-odds] M' is between 10.3166 and 10.3167 times as likely as M, and the graph term
    of Lam and Bacchus gives the same ratios. *)
Definition example_4_3_MDL_odds :=
  odds_between (MDL 1000) MDL_unequal (even_split (1000 * 1000)) (perfect_fit (1000 * 499500))
    (1 / 10.3167) (1 / 10.3166) /\
  exact_for (MDL_LB 1000) MDL_LB_unequal.

Definition fits_noisy := Example 10 0.7 1 2 [::
  Ratios 1 1
    (5065288864965179969198861 / 6868915822039995000000000)
    (5065288864965179969198861 / 7685067222207835000000000)].
Definition fits_noiseless := Example 10 1 1 2 [::
  Ratios 1 1 (262144 / 1023) (134217728 / 1864027)].

(** [sec-4.4-dl-data] At pr = 0.7 the odds at DL_data = (0, 0) do not exceed 3. *)
Definition section_4_4_DL_data_is_false :=
  ~ for_pairs fits_noisy (fun M M' => odds ML 10 M M' 1 1 > number 3).

(** [sec-4.4-dl-data-corrected] The exact R and R' for two perfect fits. The odds are near 1.12 at
    pr = 0.7, and near 3.56 at pr = 1. *)
Definition section_4_4_DL_data_corrected :=
  [/\ exact_for ML fits_noisy, odds_between ML fits_noisy 1 1 1.1188 1.1189,
      exact_for ML fits_noiseless & odds_between ML fits_noiseless 1 1 3.5588 3.5589].

End ExampleStatements.
