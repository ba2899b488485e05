(** What is claimed of the paper's theorems and conclusions, in the terms of Definitions.v.

    Each statement follows a comment that opens with the id of its claim in `exact verify`. The
    statement [x] is proved by the theorem [x_proved]. A name that ends in [_is_false] denies what
    the paper prints.

    The paper's examples are in ExampleStatements.v, and our method in MethodStatements.v. The
    proofs of the sections below are in Coherence.v, Likelihood.v, ApparentError.v, LeaveOneOut.v,
    Urn.v, VanishingAlpha.v with Dirichlet.v, Selection.v and Conclusions.v. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From Helman Require Import Compatibility Definitions.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

Section Formulas.
Variable R : realFieldType.

(** The paper's v_H: the likelihood when H of N rows have their cell's likelier label. *)
Definition level (pr : R) N H : R := pr ^+ H * (1 - pr) ^+ (N - H).
Definition binomial_chance N H (pr : R) : R := 'C(N, H)%:R * level pr N H.

(** The product of Theorem 4.2 as printed, and as corrected, for q cells of which y are occupied. *)
Definition printed_product (q y : nat) : R :=
  \prod_(1 <= i < y) ((q%:R / 2%:R - i%:R) / q%:R).
Definition corrected_product (q y : nat) : R :=
  \prod_(1 <= i < y) ((q%:R / 2%:R - i%:R) / (q%:R - i%:R)).
End Formulas.

Section Statements.
(** Every statement is proved for every Archimedean ordered field, such as the reals. *)
Variable R : archiRealFieldType.
Implicit Types (space : seq (model R)) (M : model R) (EV : measure R) (pr v : R).
Implicit Types (N H i j k y truth : nat).
Local Notation half := (2%:R^-1 : R).

(** * Section 3.1: coherence *)

(** [def-3.1] The evaluation ratio of two models does not depend on the rest of the space. *)
Definition ratio_ignores_other_models := forall space EV N i j v v',
  (i < size space)%N -> (j < size space)%N -> i != j ->
  evaluation_ratio space EV N i j v v' = ratio EV N (model_at space i) (model_at space j) v v'.

(** Models i and j of the space score v and v'. *)
Definition both_score space EV i j v v' : pred dataset :=
  fun d => scores space EV i v d && scores space EV j v' d.

(** Models i and j belong to a space of valid models, and either can produce the event. *)
Definition possible_under_both space N i j event :=
  [/\ forall k, (k < size space)%N -> valid (model_at space k),
      (i < size space)%N, (j < size space)%N,
      0 < chance space i N event & 0 < chance space j N event].

(** No prior is negative, and those of models i and j are equal and positive. *)
Definition equal_priors (prior : nat -> R) i j :=
  [/\ forall k, 0 <= prior k, 0 < prior i & prior j = prior i].

(** [thm-3.1] With equal priors, the posteriors given both scores are ordered as the evaluation
    ratios are, provided that either model can produce the two scores. *)
Definition theorem_3_1 := forall space prior EV N i j v v',
  let event := both_score space EV i j v v' in
  possible_under_both space N i j event -> equal_priors prior i j ->
  (posterior space prior i N event < posterior space prior j N event <->
   evaluation_ratio space EV N i j v v' < evaluation_ratio space EV N j i v' v).

(** [cor-3.1] R/R' is the ratio of the two chances of the score pair, and with equal priors it is
    the posterior odds, provided that either model can produce the two scores. *)
Definition corollary_3_1 := forall space EV N i j v v',
  let event := both_score space EV i j v v' in
  let odds := evaluation_ratio space EV N i j v v' / evaluation_ratio space EV N j i v' v in
  possible_under_both space N i j event ->
  odds = chance space i N event / chance space j N event /\
  forall prior, equal_priors prior i j ->
    odds = posterior space prior i N event / posterior space prior j N event.

(** [cor-3.2] The violation that the paper displays, R > R', gives the first model the higher
    posterior. This holds for any two models and scores, homomorphic or not. *)
Definition corollary_3_2 := forall space prior EV N i j v v',
  let event := both_score space EV i j v v' in
  possible_under_both space N i j event -> equal_priors prior i j ->
  evaluation_ratio space EV N i j v v' > evaluation_ratio space EV N j i v' v ->
  posterior space prior i N event > posterior space prior j N event.

(** [fact-3.1] With equal priors, the posteriors given a dataset are ordered as the likelihoods
    are. *)
Definition fact_3_1 := forall space prior N i j d,
  (forall k, (k < size space)%N -> valid (model_at space k)) ->
  (i < size space)%N -> (j < size space)%N -> equal_priors prior i j -> d \in datasets space N ->
  (posterior space prior i N (pred1 d) < posterior space prior j N (pred1 d) <->
   score space likelihood i d < score space likelihood j d).

(** [fact-3.1-coherent] The likelihood is coherent, for any theta. *)
Definition likelihood_is_coherent := coherent lower (likelihood : measure R).

(** * Section 3.3: the distribution of the likelihood *)

(** [thm-3.2] For 1/2 < pr <= 1, a true model has the likelihood v_H with the binomial chance, and
    has no other likelihood. *)
Definition theorem_3_2 := forall space truth pr N,
  (truth < size space)%N -> two_valued pr (model_at space truth) -> half < pr <= 1 ->
  let chance_of v := chance space truth N (scores space likelihood truth v) in
  (forall H, (H <= N)%N -> chance_of (level pr N H) = binomial_chance N H pr) /\
  (forall v, (forall H, (H <= N)%N -> v != level pr N H) -> chance_of v = 0).

(** [thm-3.2] The paper includes pr = 1/2, where the formula fails. *)
Definition theorem_3_2_at_half_is_false := ~ forall space truth N H,
  (truth < size space)%N -> two_valued half (model_at space truth) -> (0 < N)%N -> (H <= N)%N ->
  chance space truth N (scores space likelihood truth (level half N H)) = binomial_chance N H half.

(** [thm-3.2] For every pr, the binomial chances of all H with the same likelihood add up. *)
Definition theorem_3_2_for_every_pr := forall space truth pr N v,
  (truth < size space)%N -> two_valued pr (model_at space truth) ->
  chance space truth N (scores space likelihood truth v) =
  \sum_(0 <= H < N.+1 | level pr N H == v) binomial_chance N H pr.

(** [thm-3.3] For 1/2 < pr < 1, a symmetric model that is not the truth has the likelihood v_H with
    chance C(N, H)/2^N, and has no other likelihood, whichever model is the truth. *)
Definition theorem_3_3 := forall space truth i pr N,
  (truth < size space)%N -> i \in others space truth ->
  symmetric pr (model_at space i) -> half < pr < 1 ->
  let chance_of v := chance space truth N (scores space likelihood i v) in
  (forall H, (H <= N)%N -> chance_of (level pr N H) = 'C(N, H)%:R / 2%:R ^+ N) /\
  (forall v, (forall H, (H <= N)%N -> v != level pr N H) -> chance_of v = 0).

(** [thm-3.3] The paper includes pr = 1/2 and pr = 1. The formula fails at each. *)
Definition theorem_3_3_at_the_ends_is_false := forall pr, pr = half \/ pr = 1 ->
  ~ forall M M' N H, symmetric pr M -> symmetric pr M' -> (0 < N)%N -> (H <= N)%N ->
    chance [:: M; M'] 0 N (scores [:: M; M'] likelihood 1 (level pr N H)) =
    'C(N, H)%:R / 2%:R ^+ N.

(** [thm-3.3] For every pr, the chances of all H with the same likelihood add up. *)
Definition theorem_3_3_for_every_pr := forall space truth i pr N v,
  (truth < size space)%N -> i \in others space truth -> symmetric pr (model_at space i) ->
  chance space truth N (scores space likelihood i v) =
  \sum_(0 <= H < N.+1 | level pr N H == v) 'C(N, H)%:R / 2%:R ^+ N.

(** Every model of the space is symmetric, each with a pr of its own. *)
Definition all_symmetric (prs : nat -> R) space :=
  forall i, (i < size space)%N -> symmetric (prs i) (model_at space i).

(** The models other than i have the likelihoods [vs]. *)
Definition others_score space i (vs : seq R) : pred dataset :=
  fun d => [seq score space likelihood j d | j <- others space i] == vs.

(** [thm-3.4] For every pr, the likelihood of a model, true or not, is independent of the
    likelihoods of all the others. *)
Definition theorem_3_4_independence := forall space prs truth i N v vs,
  all_symmetric prs space -> (truth < size space)%N -> (i < size space)%N ->
  0 < chance space truth N (others_score space i vs) ->
  chance_given space truth N (scores space likelihood i v) (others_score space i vs) =
  chance space truth N (scores space likelihood i v).

(** [thm-3.4] Part A, for 1/2 < pr < 1: a random model has the likelihood v_H with chance
    B(N, H, 1/2), whether or not the truth and all other likelihoods are given. *)
Definition theorem_3_4_A := forall space prs truth i N H vs,
  all_symmetric prs space -> (truth < size space)%N -> i \in others space truth ->
  half < prs i < 1 -> (H <= N)%N -> 0 < chance space truth N (others_score space i vs) ->
  let event := scores space likelihood i (level (prs i) N H) in
  chance_given space truth N event (others_score space i vs) = binomial_chance N H half /\
  chance_if_random space i N event = binomial_chance N H half.

(** [thm-3.4] Part B, for 1/2 < pr <= 1: given all other likelihoods or not, the true model has the
    likelihood v_H with chance B(N, H, pr). *)
Definition theorem_3_4_B := forall space prs truth N H vs,
  all_symmetric prs space -> (truth < size space)%N ->
  half < prs truth <= 1 -> (H <= N)%N -> 0 < chance space truth N (others_score space truth vs) ->
  let event := scores space likelihood truth (level (prs truth) N H) in
  chance_given space truth N event (others_score space truth vs) =
    binomial_chance N H (prs truth) /\
  chance space truth N event = binomial_chance N H (prs truth).

(** [thm-3.4] The paper includes pr = 1/2 and pr = 1. The binomial value of part A fails at each. *)
Definition theorem_3_4_at_the_ends_is_false := forall pr, pr = half \/ pr = 1 ->
  ~ forall space i N H, all_symmetric (fun=> pr) space -> (1 < size space)%N ->
    (i < size space)%N -> (0 < N)%N -> (H <= N)%N ->
    chance_if_random space i N (scores space likelihood i (level pr N H)) =
      binomial_chance N H half.

(** * Section 4.1: the apparent error *)

(** [thm-4.1] R at ER = (0, 0) is not bounded above 1 for every k', even with two rows or more. *)
Definition theorem_4_1_is_false := ~ forall pr N, half < pr <= 1 -> (2 <= N)%N ->
  exists2 gamma, 0 < gamma & forall M M',
    symmetric pr M -> symmetric pr M' -> parents M = 1%N -> (1 < parents M')%N ->
    ratio ER N M M' 0 0 > 1 + gamma.

(** [thm-4.1] It is even below 1 at N = 2, pr = 3/5 and k' = 2. *)
Definition theorem_4_1_counterexample := exists M M',
  [/\ symmetric (3%:R / 5%:R) M, symmetric (3%:R / 5%:R) M', parents M = 1%N, parents M' = 2%N &
      ratio ER 2 M M' 0 0 = 1672%:R / 1725%:R].

(** [thm-4.1-large-k] With two rows or more, R at ER = (0, 0) exceeds 1 + gamma for all large k'. *)
Definition theorem_4_1_for_large_k := forall pr N, half < pr <= 1 -> (2 <= N)%N ->
  exists2 gamma, 0 < gamma & for_large (fun k' => forall M M',
    symmetric pr M -> symmetric pr M' -> parents M = 1%N -> parents M' = k' ->
    ratio ER N M M' 0 0 > 1 + gamma).

(** [thm-4.1-limit] R' at ER = (0, 0) tends to 1 as k' grows. *)
Definition theorem_4_1_limit := forall pr N epsilon, half < pr <= 1 -> 0 < epsilon ->
  for_large (fun k' => forall M M',
    symmetric pr M -> symmetric pr M' -> parents M = 1%N -> parents M' = k' ->
    `|ratio ER N M' M 0 0 - 1| < epsilon).

(** * Section 4.2: the leave-one-out error *)

(** The majority of the other rows in its cell predicts the label of e. A tie costs 1/2. *)
Definition held_out_error (t : table) (e : nat * bool) : R :=
  let same := tally (rem e t) e.1 e.2 in
  let other := tally (rem e t) e.1 (~~ e.2) in
  if (other < same)%N then 0 else if other == same then half else 1.

(** [def-4.2] XER is the sum of the errors that are made when each row in turn is left out. *)
Definition definition_4_2 := forall M (t : table), {subset unzip1 t <= cells M} ->
  XER M t = \sum_(e <- t) held_out_error t e.

(** * Section 4.3: BD when theta is drawn from its prior *)

(** Polya's urn gives the chance of a table's labels if each cell draws its theta from Beta(a, a).
    The urn of a cell starts with the weight a for each label, and each row adds 1 to its own. *)
Fixpoint urn (a : R) (t : table) : R :=
  if t is (c, l) :: earlier then
    urn a earlier * ((a + (tally earlier c l)%:R) /
                     (2%:R * a + (tally earlier c true + tally earlier c false)%:R))
  else 1.

(** The chance of an event if the truth's theta is drawn from BD's prior. Its own is not used. *)
Definition prior_chance (alpha : R) space truth N (event : pred dataset) : R :=
  let a := alpha / (2 * 2 ^ parents (model_at space truth))%:R in
  \sum_(d <- datasets space N)
    (size (states space))%:R ^- N * urn a (table_of truth d) * (event d)%:R.

(** [sec-4.3-bd-coherent] The urn gives each dataset a positive chance, and the chances add up
    to 1. *)
Definition the_urn_is_a_law := forall alpha space truth N, 0 < alpha ->
  prior_chance alpha space truth N predT = 1 /\
  forall d, d \in datasets space N -> 0 < prior_chance alpha space truth N (pred1 d).

(** [sec-4.3-bd-coherent] If theta is drawn from its prior, BD is coherent: of two scores that can
    occur together, the lower has the lower evaluation ratio. *)
Definition BD_is_coherent_under_its_prior := forall alpha M M' N v v', 0 < alpha ->
  let P truth := prior_chance alpha [:: M; M'] truth N in
  let first := scores [:: M; M'] (BD alpha) 0 v in
  let second := scores [:: M; M'] (BD alpha) 1 v' in
  let both d := first d && second d in
  (exists2 d, d \in datasets [:: M; M'] N & both d) ->
  (v < v' <->
   P 0%N first / (P 1%N both / P 1%N second) < P 1%N second / (P 0%N both / P 0%N first)).

(** * Section 4.3: BD with vanishing alpha *)

(** [lem-4.1] As alpha vanishes, BD tends to 2^-y if y cells are occupied and all are pure, and
    otherwise to 0. That limit is BD0. *)
Definition lemma_4_1 := forall M (t : table),
  tends for_small (fun alpha => BD alpha M t) (if pure M t then 2%:R ^- occupied M t else 0) /\
  tends for_small (fun alpha => BD alpha M t) (BD0 M t).

(** [lem-4.1] The pure tables of N rows occupy from 1 to min(2^k, N) cells, and each number
    occurs. *)
Definition lemma_4_1_range := forall M N y, (0 < N)%N ->
  (1 <= y <= minn (2 ^ parents M) N)%N <->
  exists t : table, [/\ size t = N, {subset unzip1 t <= cells M}, pure M t & occupied M t = y].

(** The hypotheses of Theorem 4.2, but for k < k'. *)
Definition noiseless_pair M M' y y' :=
  [/\ symmetric 1 M, symmetric 1 M', (1 < y <= 2 ^ parents M)%N &
      (1 < y')%N && (2 * y' <= 2 ^ parents M')%N].

(** The evaluation ratio of M when BD tends to 2^-y for M, and to 2^-y' for M'. *)
Definition BD_ratio M M' y y' N : R := ratio BD0 N M M' (2%:R ^- y) (2%:R ^- y').

(** [thm-4.2] R does not tend to the reciprocal of the printed product. *)
Definition theorem_4_2_is_false := ~ forall M M' y y',
  noiseless_pair M M' y y' -> (1 <= parents M < parents M')%N ->
  tends for_large (BD_ratio M M' y y') (printed_product R (2 ^ parents M') y')^-1.

(** [thm-4.2-corrected] R tends to the reciprocal of the corrected product. Either model may be
    the larger. *)
Definition theorem_4_2_corrected := forall M M' y y', noiseless_pair M M' y y' ->
  tends for_large (BD_ratio M M' y y') (corrected_product R (2 ^ parents M') y')^-1.

(** [thm-4.2-epsilon] R does not exceed its limit, even for large N. *)
Definition theorem_4_2_epsilon_is_false := ~ forall M M' y y' limit,
  noiseless_pair M M' y y' -> (1 <= parents M < parents M')%N ->
  tends for_large (BD_ratio M M' y y') limit -> for_large (fun N => BD_ratio M M' y y' N > limit).

(** [thm-4.2-epsilon-corrected] R is below its limit at every N that allows the two scores. *)
Definition theorem_4_2_epsilon_corrected := forall M M' y y' N,
  noiseless_pair M M' y y' -> (y <= N)%N -> (y' <= N)%N ->
  0 < BD_ratio M M' y y' N < (corrected_product R (2 ^ parents M') y')^-1.

(** As N grows, Theorem 4.2's denominator 1/R tends to [D k'] if M' has k' parents. *)
Definition denominators y y' (D : nat -> R) := forall M M', noiseless_pair M M' y y' ->
  tends for_large (fun N => (BD_ratio M M' y y' N)^-1) (D (parents M')).

(** [lem-4.2] As k' grows, neither the denominator nor the printed product tends to 2^-(y - 1). *)
Definition lemma_4_2_is_false :=
  ~ (forall y y', (1 < y)%N -> (1 < y')%N ->
       exists2 D, denominators y y' D & tends for_large D (2%:R ^- (y - 1))) /\
  ~ (forall y y', (1 < y)%N -> (1 < y')%N ->
       tends for_large (fun k' => printed_product R (2 ^ k') y') (2%:R ^- (y - 1))).

(** D rises with k' over the range y' <= 2^k'/2, towards 2^-(y' - 1). *)
Definition rises_to_limit y' (D : nat -> R) :=
  (forall k k', (2 * y' <= 2 ^ k)%N -> (k < k')%N -> D k < D k') /\
  tends for_large D (2%:R ^- (y' - 1)).

(** [lem-4.2-monotone] The denominator is the corrected product. It rises with k' towards
    2^-(y' - 1), and so does the printed product. *)
Definition lemma_4_2_corrected := forall y y', (1 < y')%N ->
  [/\ denominators y y' (fun k' => corrected_product R (2 ^ k') y'),
      rises_to_limit y' (fun k' => corrected_product R (2 ^ k') y') &
      rises_to_limit y' (fun k' => printed_product R (2 ^ k') y')].

(** [lem-4.2-monotone] With two cells, both occupied, the denominator is only the vanishing
    epsilon. *)
Definition lemma_4_2_at_two_cells := forall M M' y,
  symmetric 1 M -> symmetric 1 M' -> (1 < y <= 2 ^ parents M)%N -> parents M' = 1%N ->
  tends for_large (fun N => (BD_ratio M M' y 2 N)^-1) 0.

(** [thm-4.3] At a common score 2^-y and for large N, the complex model has the higher ratio. *)
Definition theorem_4_3 := forall M M' y,
  symmetric 1 M -> symmetric 1 M' -> (1 <= parents M < parents M')%N ->
  (1 < y)%N -> (2 * y <= 2 ^ parents M)%N ->
  for_large (fun N => BD_ratio M M' y y N < BD_ratio M' M y y N).

(** * Section 5: model space *)

(** [thm-5.1] For 1/2 < pr <= 1 the true model's likelihood has a lower CDF than any other model's,
    except at the top score, where both are 1. *)
Definition theorem_5_1 := forall space truth i pr N,
  all_symmetric (fun=> pr) space -> (truth < size space)%N -> i \in others space truth ->
  half < pr <= 1 ->
  let CDF j H := chance space truth N (fun d => score space likelihood j d <= level pr N H) in
  (forall H, (H < N)%N -> CDF truth H < CDF i H) /\ CDF truth N = 1 /\ CDF i N = 1.

(** The rivals are distinct models of the space, and none is the truth. *)
Definition contest space truth (rivals : seq nat) :=
  [/\ (truth < size space)%N, uniq rivals & {subset rivals <= others space truth}].

(** [thm-5.2] The formula for S(W), here called success, holds for 1/2 <= pr <= 1. A random model
    scores v_H with chance a(H), and less with chance b(H). As in the paper, b(N + 1) is 1. *)
Definition theorem_5_2 := forall space truth rivals i pr N,
  all_symmetric (fun=> pr) space -> contest space truth rivals -> i \in others space truth ->
  half <= pr <= 1 ->
  let W := (1 + size rivals)%N in
  let P := chance space truth N in
  let a H := P (scores space likelihood i (level pr N H)) in
  let b H := if (H <= N)%N then P (fun d => score space likelihood i d < level pr N H) else 1 in
  success space truth rivals N = W%:R^-1 *
    \sum_(0 <= H < N.+1)
      P (scores space likelihood truth (level pr N H)) / a H * (b H.+1 ^+ W - b H ^+ W).

(** [thm-5.2] The same in binomial chances, for 1/2 < pr <= 1. *)
Definition theorem_5_2_in_binomials := forall space truth rivals pr N,
  all_symmetric (fun=> pr) space -> contest space truth rivals -> half < pr <= 1 ->
  let W := (1 + size rivals)%N in
  let a H := binomial_chance N H half in
  let b H := \sum_(0 <= h < H) a h in
  success space truth rivals N = W%:R^-1 *
    \sum_(0 <= H < N.+1) binomial_chance N H pr / a H * (b H.+1 ^+ W - b H ^+ W).

(** [thm-5.3] For 1/2 < pr <= 1 and at least one row, evaluating more models strictly raises the
    chance of selecting the truth, whichever models they are. *)
Definition theorem_5_3 := forall space truth fewer more pr N,
  all_symmetric (fun=> pr) space -> contest space truth fewer -> contest space truth more ->
  half < pr <= 1 -> (0 < N)%N -> (size fewer < size more)%N ->
  PSelect space truth fewer N < PSelect space truth more N.

(** * Section 6: the conclusions *)

(** Definition 3.1 fails, and does so even for models that differ only in their complexity. *)
Definition incoherent worse EV := ~ coherent worse EV /\ ~ complexity_coherent worse EV.

(** [sec-6-summary] The apparent error is not coherent, nor even complexity coherent. *)
Definition ER_is_incoherent := incoherent higher ER.

(** [sec-6-summary] The leave-one-out error is not coherent, nor even complexity coherent. *)
Definition XER_is_incoherent := incoherent higher XER.

(** [sec-6-summary] BD with vanishing alpha is not coherent, nor even complexity coherent. *)
Definition vanishing_BD_is_incoherent := incoherent lower BD0.

(** [sec-6-summary] MDL among 1000 features is not coherent, nor even complexity coherent, with
    either graph term. *)
Definition MDL_is_incoherent := incoherent higher (MDL 1000) /\ incoherent higher (MDL_LB 1000).

End Statements.
