(** Finite probability: means, independent draws, and the binomial sum. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma mem_choices_cons (T : eqType) (first : seq T) rest x xs :
  (x :: xs \in choices (first :: rest)) = (x \in first) && (xs \in choices rest).
Proof.
apply/allpairsP/andP => [[[y ys] [? ? [-> ->]]] // | [? ?]].
by exists (x, xs).
Qed.

Lemma mem_sequences (T : eqType) (U : seq T) n s :
  (s \in choices (nseq n U)) = (size s == n) && all (mem U) s.
Proof.
elim: n s => [|n IH] [|x s] //; first by apply/allpairsP => -[? []].
by rewrite mem_choices_cons IH /= eqSS andbCA.
Qed.

Lemma choices_uniq (T : eqType) (lists : seq (seq T)) : all uniq lists -> uniq (choices lists).
Proof.
elim: lists => //= first rest IH /andP[? /IH ?].
by apply: allpairs_uniq => // -[x xs] [y ys] _ _ [-> ->].
Qed.

Section Laws.
Variable R : realFieldType.

Record law (T : eqType) := Law { outcomes : seq T; weight : T -> R }.
Definition mean T (D : law T) (f : T -> R) : R := \sum_(x <- outcomes D) weight D x * f x.
Definition prob T (D : law T) (E : pred T) : R := mean D (fun x => (E x)%:R).

(** The two halves of being a probability law. Identities need only the first. *)
Definition normalized T (D : law T) := mean D (fun=> 1) = 1.
Definition nonnegative T (D : law T) := forall x, x \in outcomes D -> 0 <= weight D x.

Definition uniform (T : eqType) (U : seq T) := Law U (fun=> (size U)%:R^-1).
Definition product T U (D : law T) (D' : law U) :=
  Law [seq (x, y) | x <- outcomes D, y <- outcomes D'] (fun p => weight D p.1 * weight D' p.2).
(** n independent draws from D. *)
Definition draws T (D : law T) n :=
  Law (choices (nseq n (outcomes D))) (fun s => \prod_(x <- s) weight D x).

Lemma sum_constant T (s : seq T) (c : R) : \sum_(x <- s) c = (size s)%:R * c.
Proof. by rewrite big_const_seq count_predT iter_addr_0 mulr_natl. Qed.

Lemma sum_indicator T (s : seq T) (E : pred T) : \sum_(x <- s) (E x)%:R = (count E s)%:R :> R.
Proof. by elim: s => [|x s IH]; rewrite ?big_nil // big_cons IH /= natrD. Qed.

Lemma sum_picks n k (f : nat -> R) : \sum_(0 <= i < n) (k == i)%:R * f i = (k < n)%N%:R * f k.
Proof.
elim: n => [|n IH]; first by rewrite big_geq // mul0r.
by rewrite big_nat_recr //= IH ltnS; case: (ltngtP k n) => [||->]; rewrite !mul0r ?addr0 ?add0r.
Qed.

Lemma indicator_and (a b : bool) : (a && b)%:R = a%:R * b%:R :> R.
Proof. by rewrite -natrM mulnb. Qed.

Lemma half_gt0 : 0 < 2%:R^-1 :> R. Proof. by rewrite invr_gt0 ltr0n. Qed.
Lemma half_lt1 : 2%:R^-1 < 1 :> R. Proof. by rewrite invf_lt1 ?ltr0n // ltr1n. Qed.
Lemma half_complement : 1 - 2%:R^-1 = 2%:R^-1 :> R. Proof. by field. Qed.

Section Mean.
Variables (T : eqType) (D : law T).
Implicit Types (f g : T -> R) (E F : pred T).

Lemma eq_mean_in f g : {in outcomes D, f =1 g} -> mean D f = mean D g.
Proof. by move=> same; apply: eq_big_seq => x /same ->. Qed.

Lemma eq_mean f g : (forall x, f x = g x) -> mean D f = mean D g.
Proof. by move=> same; apply: eq_mean_in => x _. Qed.

Lemma eq_prob_in E F : {in outcomes D, E =1 F} -> prob D E = prob D F.
Proof. by move=> same; apply: eq_mean_in => x /same ->. Qed.

Lemma eq_prob E F : (forall x, E x = F x) -> prob D E = prob D F.
Proof. by move=> same; apply: eq_prob_in => x _. Qed.

Lemma mean_add f g : mean D (fun x => f x + g x) = mean D f + mean D g.
Proof. by rewrite -big_split; apply: eq_bigr => x _; rewrite mulrDr. Qed.

Lemma mean_sub f g : mean D (fun x => f x - g x) = mean D f - mean D g.
Proof. by rewrite -sumrB; apply: eq_bigr => x _; rewrite mulrBr. Qed.

Lemma mean_scale c f : mean D (fun x => c * f x) = c * mean D f.
Proof. by rewrite mulr_sumr; apply: eq_bigr => x _; rewrite mulrCA. Qed.

Lemma mean_scale_right c f : mean D (fun x => f x * c) = mean D f * c.
Proof. by rewrite mulr_suml; apply: eq_bigr => x _; rewrite mulrA. Qed.

Lemma mean_sum I (s : seq I) (f : I -> T -> R) :
  mean D (fun x => \sum_(i <- s) f i x) = \sum_(i <- s) mean D (f i).
Proof. by rewrite /mean exchange_big; apply: eq_bigr => x _; rewrite mulr_sumr. Qed.

Lemma mean_constant c : normalized D -> mean D (fun=> c) = c.
Proof. by move=> one; rewrite -[RHS]mulr1 -one -mean_scale mulr1. Qed.

Lemma prob_never E : {in outcomes D, forall x, ~~ E x} -> prob D E = 0.
Proof. by move=> never; apply: big1_seq => x /never/negbTE ->; rewrite mulr0. Qed.

Lemma prob_split F E :
  prob D E = prob D (fun x => E x && F x) + prob D (fun x => E x && ~~ F x).
Proof.
by rewrite -mean_add; apply: eq_mean => x; case: (E x) (F x) => -[]; rewrite ?addr0 ?add0r.
Qed.

Hypothesis D_nonnegative : nonnegative D.

Lemma mean_le f g : {in outcomes D, forall x, f x <= g x} -> mean D f <= mean D g.
Proof.
move=> below; rewrite /mean !big_seq; apply: ler_sum => x possible.
by rewrite ler_wpM2l ?below ?D_nonnegative.
Qed.

Lemma prob_le E F : {in outcomes D, forall x, E x -> F x} -> prob D E <= prob D F.
Proof. by move=> sub; apply: mean_le => x /sub; rewrite ler_nat; case: (E x) => // ->. Qed.

Lemma prob_ge0 E : 0 <= prob D E.
Proof. by rewrite -(@prob_never pred0) //; apply: prob_le. Qed.

Lemma prob_gt0 E x : x \in outcomes D -> 0 < weight D x -> E x -> 0 < prob D E.
Proof.
move=> possible positive Ex; rewrite /prob /mean (big_rem x) //= Ex mulr1 ltr_wpDr // big_seq.
by apply: sumr_ge0 => y /mem_rem/D_nonnegative ?; rewrite mulr_ge0 ?ler0n.
Qed.
End Mean.

Lemma mean_swap T U (D : law T) (D' : law U) (f : T -> U -> R) :
  mean D (fun x => mean D' (f x)) = mean D' (fun y => mean D (fun x => f x y)).
Proof. by rewrite mean_sum; apply: eq_bigr => y _; rewrite mean_scale. Qed.

(** * Uniform laws and products *)

Lemma mean_uniform (T : eqType) (U : seq T) f :
  mean (uniform U) f = (\sum_(x <- U) f x) / (size U)%:R.
Proof. by rewrite mulrC mulr_sumr. Qed.

Lemma prob_uniform (T : eqType) (U : seq T) E : prob (uniform U) E = (count E U)%:R / (size U)%:R.
Proof. by rewrite /prob mean_uniform sum_indicator. Qed.

Lemma uniform_normalized (T : eqType) (U : seq T) : (0 < size U)%N -> normalized (uniform U).
Proof.
by move=> ?; rewrite /normalized mean_uniform sum_constant mulr1 divff // pnatr_eq0 -lt0n.
Qed.

Lemma uniform_nonnegative (T : eqType) (U : seq T) : nonnegative (uniform U).
Proof. by move=> x _; rewrite invr_ge0 ler0n. Qed.

Lemma mean_product T U (D : law T) (D' : law U) f :
  mean (product D D') f = mean D (fun x => mean D' (fun y => f (x, y))).
Proof.
rewrite /mean big_allpairs; apply: eq_bigr => x _; rewrite mulr_sumr.
by apply: eq_bigr => y _; rewrite mulrA.
Qed.

Lemma mean_uniform_pairs (T T' : eqType) (U : seq T) (V : seq T') f :
  mean (uniform [seq (x, y) | x <- U, y <- V]) f = mean (product (uniform U) (uniform V)) f.
Proof. by apply: eq_bigr => p _; rewrite /= size_allpairs natrM invfM. Qed.

Lemma product_normalized T U (D : law T) (D' : law U) :
  normalized D -> normalized D' -> normalized (product D D').
Proof. by move=> ? ?; rewrite /normalized mean_product !mean_constant. Qed.

Lemma product_nonnegative T U (D : law T) (D' : law U) :
  nonnegative D -> nonnegative D' -> nonnegative (product D D').
Proof. by move=> ge0 ge0' p /allpairsP[[x y] [/ge0 ? /ge0' ? ->]]; apply: mulr_ge0. Qed.

(** * Independent draws *)

Section Draws.
Variables (T : eqType) (D : law T).

Lemma mean_no_draws f : mean (draws D 0) f = f [::].
Proof. by rewrite /mean big_seq1 /= big_nil mul1r. Qed.

Lemma mean_first_draw n f :
  mean (draws D n.+1) f = mean D (fun x => mean (draws D n) (fun s => f (x :: s))).
Proof.
rewrite /mean /= big_allpairs_dep; apply: eq_bigr => x _; rewrite mulr_sumr.
by apply: eq_bigr => s _; rewrite big_cons mulrA.
Qed.

Lemma drawn n s : s \in outcomes (draws D n) -> size s = n /\ {subset s <= outcomes D}.
Proof. by rewrite mem_sequences => /andP[/eqP ? /allP ?]. Qed.

Lemma prob_all n E : prob (draws D n) (all E) = prob D E ^+ n.
Proof.
elim: n => [|n IH]; first by rewrite /prob mean_no_draws.
rewrite [LHS]mean_first_draw exprS -IH -mean_scale_right; apply: eq_mean => x.
by rewrite -mean_scale; apply: eq_mean => s; rewrite -indicator_and.
Qed.

Lemma draws_normalized n : normalized D -> normalized (draws D n).
Proof.
rewrite /normalized => one; elim: n => [|n IH]; first exact: mean_no_draws.
by rewrite mean_first_draw IH.
Qed.

Lemma draws_nonnegative n : nonnegative D -> nonnegative (draws D n).
Proof. by move=> ge0 s /drawn[_ sub]; rewrite /= big_seq; apply: prodr_ge0 => x /sub/ge0. Qed.
End Draws.

(** If two draws look alike through g and g', then so do n draws of each. *)
Lemma draws_map T T' V (D : law T) (D' : law T') (g : T -> V) (g' : T' -> V) :
  (forall f, mean D (fun x => f (g x)) = mean D' (fun x => f (g' x))) ->
  forall n f, mean (draws D n) (fun s => f (map g s)) = mean (draws D' n) (fun s => f (map g' s)).
Proof.
move=> alike; elim=> [|n IH] f; first by rewrite !mean_no_draws.
rewrite !mean_first_draw /= -(alike (fun v => mean (draws D' n) (fun s => f (v :: map g' s)))).
by apply: eq_mean => x; apply: (IH (fun s => f (g x :: s))).
Qed.

Lemma draws_image T T' (D : law T) (D' : law T') (g : T -> T') :
  (forall f, mean D (fun x => f (g x)) = mean D' f) ->
  forall n f, mean (draws D n) (fun s => f (map g s)) = mean (draws D' n) f.
Proof.
by move=> alike n f; rewrite (draws_map (g' := id) alike); apply: eq_mean => s; rewrite map_id.
Qed.

Lemma draws_of_pairs T U (D : law T) (D' : law U) n (f : seq T -> seq U -> R) :
  mean (draws (product D D') n) (fun s => f (unzip1 s) (unzip2 s)) =
  mean (draws D n) (fun s => mean (draws D' n) (f s)).
Proof.
elim: n f => [|n IH] f; first by rewrite !mean_no_draws.
rewrite !mean_first_draw mean_product; apply: eq_mean => x /=.
under [RHS]eq_mean do rewrite mean_first_draw.
by rewrite [RHS]mean_swap; apply: eq_mean => y; apply: (IH (fun s t => f (x :: s) (y :: t))).
Qed.

(** * The binomial sum *)

(** With b = 1 - a, the mean of f at the number of successes in n trials of chance a. *)
Definition binomial_sum (a b : R) n (f : nat -> R) : R :=
  \sum_(0 <= h < n.+1) 'C(n, h)%:R * (a ^+ h * b ^+ (n - h)) * f h.

Lemma eq_binomial_sum a b n f g :
  (forall h, (h <= n)%N -> f h = g h) -> binomial_sum a b n f = binomial_sum a b n g.
Proof. by move=> same; apply: eq_big_nat => h /andP[_ /same ->]. Qed.

Lemma binomial_sum_0 a b f : binomial_sum a b 0 f = f 0%N.
Proof. by rewrite /binomial_sum big_nat1 !mul1r. Qed.

(** Pascal's rule. *)
Lemma binomial_sum_step a b n f :
  binomial_sum a b n.+1 f = a * binomial_sum a b n (fun h => f h.+1) + b * binomial_sum a b n f.
Proof.
have -> : b * binomial_sum a b n f =
    \sum_(0 <= h < n.+2) 'C(n, h)%:R * (a ^+ h * b ^+ (n.+1 - h)) * f h.
  rewrite big_nat_recr //= bin_small // !mul0r addr0 mulr_sumr.
  by apply: eq_big_nat => h /andP[_ ?]; rewrite subSn // exprS; ring.
rewrite /binomial_sum ![\sum_(0 <= _ < n.+2) _]big_nat_recl // !bin0 addrCA mulr_sumr -big_split.
by congr (_ + _); apply: eq_bigr => h _ /=; rewrite binS natrD subSS exprS; ring.
Qed.

Lemma binomial_sum_scale a b n f c :
  binomial_sum a b n (fun h => f h * c) = binomial_sum a b n f * c.
Proof. by rewrite mulr_suml; apply: eq_bigr => h _; rewrite mulrA. Qed.

Lemma binomial_sum_constant a b n c : binomial_sum a b n (fun=> c) = (a + b) ^+ n * c.
Proof.
by elim: n => [|n IH]; rewrite ?binomial_sum_0 ?mul1r // binomial_sum_step IH exprS; ring.
Qed.

Lemma binomial_sum_swap a b n a' b' n' (f : nat -> nat -> R) :
  binomial_sum a b n (fun h => binomial_sum a' b' n' (f h)) =
  binomial_sum a' b' n' (fun h' => binomial_sum a b n (fun h => f h h')).
Proof.
rewrite /binomial_sum; under eq_bigr do rewrite mulr_sumr.
by rewrite exchange_big; apply: eq_bigr => h' _; rewrite mulr_sumr; apply: eq_bigr => h _;
  rewrite mulrCA.
Qed.

End Laws.
Arguments uniform {R T}.

#[export] Hint Extern 0 (normalized (draws _ _)) => apply: draws_normalized : core.
#[export] Hint Extern 0 (normalized (product _ _)) => apply: product_normalized : core.
#[export] Hint Extern 0 (nonnegative (draws _ _)) => apply: draws_nonnegative : core.
#[export] Hint Extern 0 (nonnegative (product _ _)) => apply: product_nonnegative : core.
#[export] Hint Extern 0 (nonnegative (uniform _)) => apply: uniform_nonnegative : core.
