(** Sums over the ways to place rows of two classes in cells, taken one cell at a time. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Laws Rows.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The class counts of the cells [cs], and the tables that use no other cell. *)
Definition counts (cs : seq nat) (t : table) := [seq (tally t c true, tally t c false) | c <- cs].
Definition within (cs : seq nat) (t : table) := all (fun e => e.1 \in cs) t.

Lemma table_within (R : realFieldType) (space : seq (model R)) i N d :
  (i < size space)%N -> d \in datasets space N -> within (cells (model_at space i)) (table_of i d).
Proof.
move=> inside; rewrite mem_sequences /within all_map => /andP[_].
by apply: sub_all => r; apply: cell_of_row.
Qed.

Lemma perm_tally (t t' : table) c l : perm_eq t t' -> tally t c l = tally t' c l.
Proof. by move/permP; apply. Qed.

Lemma perm_counts cs (t t' : table) : perm_eq t t' -> counts cs t = counts cs t'.
Proof. by move=> same; apply: eq_map => c; rewrite !(perm_tally _ _ same). Qed.

Lemma tally_outside cs t c l : within cs t -> c \notin cs -> tally t c l = 0%N.
Proof. by move=> /allP inside out; apply/count_memPn; apply: contra out => /inside. Qed.

(** The rows of a cell with the counts a and b. *)
Definition block (c a b : nat) : table := nseq a (c, true) ++ nseq b (c, false).

Lemma tally_block c a b c' l :
  tally (block c a b) c' l = if c == c' then if l then a else b else 0%N.
Proof.
rewrite /tally count_cat !count_nseq /= !xpair_eqE.
by case: (c == c'); case: l; rewrite /= ?mul1n ?addn0.
Qed.

Lemma regrouped cs t : uniq cs -> within cs t ->
  perm_eq t (flatten [seq block c (tally t c true) (tally t c false) | c <- cs]).
Proof.
move=> distinct inside; apply/allP => -[c l] _; apply/eqP.
rewrite count_flatten -map_comp sumnE big_map.
under eq_bigr do rewrite /= -/(tally _ c l) tally_block.
rewrite -big_mkcond -big_filter; have [among|outside] := boolP (c \in cs).
  by rewrite filter_pred1_uniq // big_seq1; case: l.
rewrite -/(tally t c l) (tally_outside _ inside) // big_filter big_hasC //.
by rewrite -[has _ _]/(has (pred1 c) cs) has_pred1.
Qed.

Section Placements.
Variable R : realFieldType.

(** * Splitting n rows in two *)

Definition splits n (g : nat -> nat -> R) : R := \sum_(0 <= i < n.+1) 'C(n, i)%:R * g i (n - i)%N.

Lemma eq_splits_in n g h :
  (forall i j, (i + j)%N = n -> g i j = h i j) -> splits n g = splits n h.
Proof. by move=> same; apply: eq_big_nat => i /andP[_ ?]; rewrite same // subnKC. Qed.

Lemma eq_splits n g h : (forall i j, g i j = h i j) -> splits n g = splits n h.
Proof. by move=> same; apply: eq_splits_in. Qed.

Lemma splits_step n g : splits n.+1 g = splits n (fun i => g i.+1) + splits n (fun i j => g i j.+1).
Proof.
have plain m h : splits m h = binomial_sum 1 1 m (fun i => h i (m - i)%N).
  by apply: eq_bigr => i _; rewrite !expr1n !mulr1.
rewrite !plain binomial_sum_step !mul1r; congr (_ + _).
by apply: eq_binomial_sum => i ?; rewrite subSn.
Qed.

Lemma splits_scale n c g : splits n (fun i j => c * g i j) = c * splits n g.
Proof. by rewrite mulr_sumr; apply: eq_bigr => i _; rewrite mulrCA. Qed.

Lemma mean_splits T (D : law R T) n (g : T -> nat -> nat -> R) :
  mean D (fun x => splits n (g x)) = splits n (fun i j => mean D (fun x => g x i j)).
Proof. by rewrite mean_sum; apply: eq_bigr => i _; rewrite mean_scale. Qed.

(** * Functions that ignore the order *)

Section Unordered.
Variables (T : eqType) (w : T -> R).
Implicit Types (f : seq T -> R) (U V : seq T).

Definition unordered f := forall s s', perm_eq s s' -> f s = f s'.

Lemma unordered_after f before : unordered f -> unordered (fun s => f (before ++ s)).
Proof. by move=> ok s s' same; apply: ok; rewrite perm_cat2l. Qed.

Lemma unordered_middle f s x s' : unordered f -> f (s ++ x :: s') = f (x :: s ++ s').
Proof. by apply; rewrite -cat1s perm_catCA. Qed.

Lemma draws_perm U V n f : perm_eq U V -> mean (draws (Law U w) n) f = mean (draws (Law V w) n) f.
Proof.
move=> same; rewrite -(@draws_image _ _ _ (Law U w) (Law V w) id) => [|g]; last exact: perm_big.
by apply: eq_mean => s; rewrite map_id.
Qed.

(** The binomial theorem, for draws from two sets of outcomes. *)
Lemma draws_cat U V n f : unordered f ->
  mean (draws (Law (U ++ V) w) n) f =
  splits n (fun i j =>
    mean (draws (Law U w) i) (fun s => mean (draws (Law V w) j) (fun s' => f (s ++ s')))).
Proof.
elim: n f => [|n IH] f ok; first by rewrite /splits big_nat1 !mean_no_draws mul1r.
rewrite mean_first_draw splits_step.
under eq_mean => x do rewrite (IH _ (unordered_after [:: x] ok)).
have both g : mean (Law (U ++ V) w) g = mean (Law U w) g + mean (Law V w) g by apply: big_cat.
rewrite both !mean_splits; congr (_ + _); apply: eq_splits => i j; first by rewrite mean_first_draw.
rewrite mean_swap; apply: eq_mean => s; rewrite mean_first_draw.
by do 2![apply: eq_mean => ?]; rewrite unordered_middle.
Qed.

Lemma draws_single x n f : mean (draws (Law [:: x] w) n) f = w x ^+ n * f (nseq n x).
Proof.
elim: n f => [|n IH] f; first by rewrite mean_no_draws mul1r.
by rewrite mean_first_draw {1}/mean big_seq1 IH exprS mulrA.
Qed.
End Unordered.

(** * Placing a rows of one class and b of the other *)

Section Weights.
Variable w : nat * bool -> R.
Implicit Types (cs : seq nat) (f g : table -> R).

Definition side cs (l : bool) := Law [seq (c, l) | c <- cs] w.
Definition placed cs a b f : R :=
  mean (draws (side cs true) a) (fun s => mean (draws (side cs false) b) (fun s' => f (s ++ s'))).

Lemma drawn_on_side cs l n s : s \in outcomes (draws (side cs l) n) ->
  [/\ size s = n, count snd s = (l * n)%N & within cs s].
Proof.
move=> /drawn[<- on_side]; split=> //; last by apply/allP => e /on_side/mapP[c ? ->].
rewrite (@eq_in_count _ _ (fun=> l)) => [|e /on_side/mapP[c _ ->]] //.
by case: (l); rewrite ?count_pred0 // mul1n count_predT.
Qed.

Lemma eq_placed_in cs a b f g :
  (forall t, size t = (a + b)%N -> count snd t = a -> within cs t -> f t = g t) ->
  placed cs a b f = placed cs a b g.
Proof.
move=> same; apply: eq_mean_in => s /drawn_on_side[size_s ones inside].
apply: eq_mean_in => s' /drawn_on_side[size_s' none inside']; apply: same.
- by rewrite size_cat size_s size_s'.
- by rewrite count_cat ones none mul1n addn0.
- by rewrite /within all_cat; apply/andP.
Qed.

Lemma eq_placed cs a b f g : (forall t, f t = g t) -> placed cs a b f = placed cs a b g.
Proof. by move=> same; apply: eq_placed_in. Qed.

Lemma placed_add cs a b f g :
  placed cs a b (fun t => f t + g t) = placed cs a b f + placed cs a b g.
Proof. by rewrite -mean_add; apply: eq_mean => s; rewrite mean_add. Qed.

Lemma placed_scale cs a b f c : placed cs a b (fun t => f t * c) = placed cs a b f * c.
Proof. by rewrite -mean_scale_right; apply: eq_mean => s; rewrite mean_scale_right. Qed.

Lemma placed_perm cs cs' a b f : perm_eq cs cs' -> placed cs a b f = placed cs' a b f.
Proof.
move=> same; rewrite /placed /side (draws_perm _ _ _ (perm_map _ same)).
by apply: eq_mean => s; apply/draws_perm/perm_map.
Qed.

Lemma placed_no_rows cs f : placed cs 0 0 f = f [::].
Proof. by rewrite /placed !mean_no_draws. Qed.

Lemma placed_row cs a b (l : bool) f : unordered f ->
  placed cs (l + a) (~~ l + b) f =
  \sum_(c <- cs) w (c, l) * placed cs a b (fun t => f ((c, l) :: t)).
Proof.
move=> ok; rewrite /placed; case: l; rewrite add0n add1n.
  by rewrite mean_first_draw {1}/mean big_map.
under eq_mean do rewrite mean_first_draw.
rewrite mean_swap {1}/mean big_map; apply: eq_bigr => c _; congr (_ * _).
by do 2![apply: eq_mean => ?]; rewrite unordered_middle.
Qed.

Lemma placed_no_cells a b f : placed [::] a b f = ((a + b)%N == 0%N)%:R * f [::].
Proof.
rewrite /placed; case: a => [|a]; last by rewrite mean_first_draw [LHS]big_nil mul0r.
rewrite mean_no_draws; case: b => [|b]; first by rewrite mean_no_draws mul1r.
by rewrite mean_first_draw [LHS]big_nil mul0r.
Qed.

Lemma placed_block c cs a b f : unordered f ->
  placed (c :: cs) a b f = splits a (fun i a' => splits b (fun j b' =>
    w (c, true) ^+ i * w (c, false) ^+ j * placed cs a' b' (fun t => f (block c i j ++ t)))).
Proof.
move=> ok; rewrite [LHS](@draws_cat _ _ [:: (c, true)]) => [|s s' same]; last first.
  by apply: eq_mean => t; apply: ok; rewrite perm_cat2r.
apply: eq_splits => i a'; rewrite draws_single.
under eq_mean => s do rewrite (draws_cat w [:: (c, false)] _ _ (unordered_after _ ok)).
rewrite mean_splits -splits_scale; apply: eq_splits => j b'; rewrite -mulrA; congr (_ * _).
rewrite -mean_scale; apply: eq_mean => s; rewrite draws_single; congr (_ * _).
by apply: eq_mean => s'; apply: ok; rewrite -!catA perm_cat2l perm_catCA.
Qed.

(** The recurrence behind every table: the first cell takes i and j of the rows. *)
Lemma placed_cell c cs a b (F : seq (nat * nat) -> R) : c \notin cs ->
  placed (c :: cs) a b (fun t => F (counts (c :: cs) t)) =
  splits a (fun i a' => splits b (fun j b' =>
    w (c, true) ^+ i * w (c, false) ^+ j * placed cs a' b' (fun t => F ((i, j) :: counts cs t)))).
Proof.
move=> new; rewrite placed_block => [|t t' /perm_counts -> //].
apply: eq_splits => i a'; apply: eq_splits => j b'; congr (_ * _).
have tally_cat t c' l : tally (block c i j ++ t) c' l = (tally (block c i j) c' l + tally t c' l)%N.
  exact: count_cat.
apply: eq_placed_in => t _ _ inside; congr (F (_ :: _)).
  by rewrite !tally_cat !tally_block eqxx !(tally_outside _ inside new) !addn0.
by apply/eq_in_map => c' /(memPnC new)/negbTE other; rewrite !tally_cat !tally_block other.
Qed.
End Weights.

(** The mean over the tables of a true model, by their class count. *)
Lemma true_by_class_count (M : model R) N (f : table -> R) : unordered f ->
  mean (draws (entry_law M) N) f =
  splits N (fun a b => placed (weight (entry_law M)) (cells M) a b f).
Proof.
move=> ok; rewrite -draws_cat //; apply: draws_perm.
elim: (cells M) => //= c cs IH; rewrite perm_cons perm_sym -cat1s perm_catCA /= perm_cons.
by rewrite perm_sym.
Qed.

End Placements.
