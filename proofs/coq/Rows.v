(** The law of a row, and what one or two models see of it. *)
From mathcomp Require Import all_ssreflect ssralg ssrnum ring.
From Helman Require Import Compatibility Definitions Laws.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Import Order.Theory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Drawing one coordinate of a uniform choice afresh changes nothing. *)
Lemma redraw_choice (R : realFieldType) (lists : seq (seq nat)) i (f : seq nat -> R) :
  (i < size lists)%N ->
  \sum_(s <- choices lists) \sum_(c <- nth [::] lists i) f (set_nth 0%N s i c) =
  (size (nth [::] lists i))%:R * \sum_(s <- choices lists) f s.
Proof.
elim: lists i f => // first rest IH [|i] f /= inside; rewrite !big_allpairs_dep /=.
  by rewrite sum_constant exchange_big.
by rewrite mulr_sumr; apply: eq_bigr => x _; apply: (IH i (fun s => f (x :: s))).
Qed.

Section Rows.
Variable R : realFieldType.
Implicit Types (space : seq (model R)) (M : model R).

Lemma size_cells M : size (cells M) = (2 ^ parents M)%N. Proof. exact: size_iota. Qed.
Lemma cells_uniq M : uniq (cells M). Proof. exact: iota_uniq. Qed.
Lemma has_cells M : (0 < size (cells M))%N. Proof. by rewrite size_cells expn_gt0. Qed.
Lemma mem_cells M c : (c \in cells M) = (c < 2 ^ parents M)%N. Proof. exact: mem_iota. Qed.

Lemma has_states space : (0 < size (states space))%N.
Proof. by elim: space => // M space IH; rewrite /states /= size_allpairs muln_gt0 has_cells. Qed.

Lemma mem_others space i j : (j \in others space i) = (j != i) && (j < size space)%N.
Proof. by rewrite mem_filter mem_iota. Qed.

Lemma cell_of_row space i r : (i < size space)%N -> r \in rows space ->
  cell i r \in cells (model_at space i).
Proof.
move=> inside /allpairsP[[s l] [/= state _ ->]]; rewrite /cell /=.
elim: space i s inside state => // M space IH i s inside /allpairsP[[c s'] [/= ? ? ->]].
by case: i inside => //= i inside; apply: IH.
Qed.

(** * Laws *)

Definition cell_law M : law R _ := uniform (cells M).
Definition label_law M c := Law [:: true; false] (label_chance M c).
Definition row_law space truth := Law (rows space) (row_chance space truth).
(** The law of an entry in the table of a true model. *)
Definition entry_law M :=
  Law [seq (c, l) | c <- cells M, l <- [:: true; false]]
      (fun e => label_chance M e.1 e.2 / (size (cells M))%:R).

Lemma expectedE space truth N f : expected space truth N f = mean (draws (row_law space truth) N) f.
Proof. by []. Qed.

Lemma chanceE space truth N E : chance space truth N E = prob (draws (row_law space truth) N) E.
Proof. by []. Qed.

Lemma mean_label M c f : mean (label_law M c) f = theta M c * f true + (1 - theta M c) * f false.
Proof. by rewrite /mean big_cons big_seq1. Qed.

Lemma mean_row space truth f : mean (row_law space truth) f =
  mean (uniform (states space))
    (fun s => mean (label_law (model_at space truth) (nth 0%N s truth)) (fun l => f (s, l))).
Proof.
rewrite /mean big_allpairs; apply: eq_bigr => s _; rewrite mulr_sumr.
by apply: eq_bigr => l _; rewrite mulrCA mulrA.
Qed.

Lemma mean_entry M f :
  mean (entry_law M) f = mean (cell_law M) (fun c => mean (label_law M c) (fun l => f (c, l))).
Proof.
rewrite /mean big_allpairs; apply: eq_bigr => c _; rewrite mulr_sumr.
by apply: eq_bigr => l _; rewrite mulrCA mulrA.
Qed.

Lemma cell_normalized M : normalized (cell_law M).
Proof. exact/uniform_normalized/has_cells. Qed.

Lemma label_normalized M c : normalized (label_law M c).
Proof. by rewrite /normalized mean_label; ring. Qed.

Lemma row_normalized space truth : normalized (row_law space truth).
Proof.
rewrite /normalized mean_row; under eq_mean do rewrite label_normalized.
exact/uniform_normalized/has_states.
Qed.

Lemma entry_normalized M : normalized (entry_law M).
Proof.
by rewrite /normalized mean_entry; under eq_mean do rewrite label_normalized;
  apply: cell_normalized.
Qed.

Lemma label_chance_ge0 M c l : valid M -> c \in cells M -> 0 <= label_chance M c l.
Proof. by move=> ok /ok/andP[? ?]; case: l; rewrite /= ?subr_ge0. Qed.

Lemma row_nonnegative space truth :
  (truth < size space)%N -> valid (model_at space truth) -> nonnegative (row_law space truth).
Proof.
by move=> inside ok r /(cell_of_row inside) ?; rewrite divr_ge0 ?ler0n ?label_chance_ge0.
Qed.

Lemma entry_nonnegative M : valid M -> nonnegative (entry_law M).
Proof. by move=> ok e /allpairsP[[c l] [? _ ->]]; rewrite divr_ge0 ?ler0n ?label_chance_ge0. Qed.

(** * What the models see *)

Lemma redraw_state space i (f : seq nat -> R) : (i < size space)%N ->
  mean (uniform (states space)) f =
  mean (uniform (states space))
    (fun s => mean (cell_law (model_at space i)) (fun c => f (set_nth 0%N s i c))).
Proof.
move=> inside; rewrite !mean_uniform; congr (_ / _).
under [RHS]eq_bigr do rewrite mean_uniform.
rewrite -mulr_suml -(nth_map _ [::] (@cells R) inside) redraw_choice ?size_map //.
by rewrite mulrC mulKf // pnatr_eq0 -lt0n (nth_map (model_at space i)) ?has_cells.
Qed.

Definition with_cell i c (r : row) : row := (set_nth 0%N r.1 i c, r.2).

Lemma cell_with_cell i j c r : cell j (with_cell i c r) = if j == i then c else cell j r.
Proof. exact: nth_set_nth. Qed.

(** G does not look at the cells of model i. *)
Definition blind i (G : dataset -> R) :=
  forall before r c after, G (before ++ with_cell i c r :: after) = G (before ++ r :: after).

(** The cell of a random model is uniform, and independent of the rest of the row. *)
Lemma redraw_row space truth i f : i \in others space truth ->
  mean (row_law space truth) f =
  mean (row_law space truth)
    (fun r => mean (cell_law (model_at space i)) (fun c => f (with_cell i c r))).
Proof.
rewrite mem_others eq_sym => /andP[/negbTE random inside].
rewrite !mean_row (redraw_state _ inside); apply: eq_mean => s; rewrite [RHS]mean_swap.
by apply: eq_mean => c; rewrite nth_set_nth /= random.
Qed.

Lemma true_entry space truth f : (truth < size space)%N ->
  mean (row_law space truth) (fun r => f (cell truth r, label r)) =
  mean (entry_law (model_at space truth)) f.
Proof.
move=> inside; rewrite mean_row (redraw_state _ inside) mean_entry.
rewrite -[RHS](mean_constant _ (uniform_normalized R (has_states space))).
by apply: eq_mean => s; apply: eq_mean => c; rewrite /cell /= nth_set_nth /= eqxx.
Qed.

Lemma true_table space truth N f : (truth < size space)%N ->
  mean (draws (row_law space truth) N) (fun d => f (table_of truth d)) =
  mean (draws (entry_law (model_at space truth)) N) f.
Proof. by move=> inside; apply: draws_image => g; apply: true_entry. Qed.

(** A draw from [pair_law M M'] is the cell of a random M, and the entry of a true M'. *)
Definition pair_law M M' := product (cell_law M) (entry_law M').
Definition random_table (s : seq (nat * (nat * bool))) : table := [seq (x.1, x.2.2) | x <- s].

Lemma pair_normalized M M' : normalized (pair_law M M').
Proof. exact: product_normalized (cell_normalized M) (entry_normalized M'). Qed.

Lemma pair_nonnegative M M' : valid M' -> nonnegative (pair_law M M').
Proof. by move/entry_nonnegative; apply/product_nonnegative/uniform_nonnegative. Qed.

Lemma two_tables space truth i N (f : table -> table -> R) :
  (truth < size space)%N -> i \in others space truth ->
  mean (draws (row_law space truth) N) (fun d => f (table_of i d) (table_of truth d)) =
  mean (draws (pair_law (model_at space i) (model_at space truth)) N)
    (fun s => f (random_table s) (unzip2 s)).
Proof.
move=> inside random; pose seen r := (cell i r, (cell truth r, label r)).
rewrite -(@draws_image _ _ _ (row_law space truth) _ seen) => [|g].
  by apply: eq_mean => d; rewrite /random_table /unzip2 -!map_comp.
rewrite (redraw_row _ random) mean_product mean_swap; apply: eq_mean => c.
rewrite -true_entry //; apply: eq_mean => r; move: random.
by rewrite mem_others /seen !cell_with_cell eqxx eq_sym => /andP[/negbTE ->].
Qed.

(** The three chances in an evaluation ratio. *)
Definition true_chance (EV : measure R) N M v :=
  prob (draws (entry_law M) N) (fun t => EV M t == v).
Definition pair_chance (EV : measure R) N M M' v v' :=
  prob (draws (pair_law M M') N)
    (fun s => (EV M (random_table s) == v) && (EV M' (unzip2 s) == v')).

Lemma evaluation_ratioE space EV N i j v v' : (i < size space)%N -> (j < size space)%N -> i != j ->
  evaluation_ratio space EV N i j v v' =
  true_chance EV N (model_at space i) v * true_chance EV N (model_at space j) v' /
  pair_chance EV N (model_at space i) (model_at space j) v v'.
Proof.
move=> i_inside j_inside different; rewrite /evaluation_ratio /chance_given invf_div mulrA.
rewrite /true_chance /prob -!true_table //; congr (_ / _).
apply: (two_tables N (fun t t' => ((EV _ t == v) && (EV _ t' == v'))%:R)) => //.
by rewrite mem_others different.
Qed.

Lemma ratioE EV N M M' v v' :
  ratio EV N M M' v v' = true_chance EV N M v * true_chance EV N M' v' / pair_chance EV N M M' v v'.
Proof. exact: evaluation_ratioE. Qed.

(** * Pure tables *)

Lemma pure_if M (t : table) : (forall c, (c, true) \in t -> (c, false) \in t -> False) -> pure M t.
Proof. by move=> never; apply/allP => c _; rewrite -negb_and; apply/andP => -[/never]. Qed.

(** * Symmetric models *)

Lemma two_valued_valid pr M : 0 <= pr <= 1 -> two_valued pr M -> valid M.
Proof.
by move=> /andP[pr0 pr1] two c /two[] ->; rewrite ?subr_ge0 ?gerDl ?oppr_le0 pr0 pr1.
Qed.

Lemma mean_symmetric pr M (g : R -> R) : symmetric pr M ->
  mean (cell_law M) (fun c => g (theta M c)) = (g pr + g (1 - pr)) / 2%:R.
Proof.
move=> [two balanced]; have one := cell_normalized M.
have [same|different] := eqVneq (1 - pr) pr.
  rewrite (@eq_mean_in _ _ _ _ (fun=> g pr)) => [|c /two[] ->]; rewrite ?same //.
  by rewrite mean_constant //; field.
have by_kind h : mean (cell_law M) (fun c => h (theta M c)) =
    (h pr + h (1 - pr)) * prob (cell_law M) (fun c => theta M c == pr).
  rewrite mulrDl {2}prob_uniform balanced -prob_uniform -!mean_scale -mean_add.
  apply: eq_mean_in => c /two[] ->; rewrite eqxx ?[pr == _]eq_sym (negbTE different) /=; ring.
move: one; rewrite /normalized (by_kind (fun=> 1)) by_kind => one.
by congr (_ * _); apply/esym/mulr1_eq.
Qed.

(** The symmetric model with k parents whose odd cells have pr. *)
Definition alternating k (pr : R) := Model k (fun c => if odd c then pr else 1 - pr).

Lemma alternating_symmetric k pr : (0 < k)%N -> symmetric pr (alternating k pr).
Proof.
case: k => // k _; split => [c _ /=|]; first by case: ifP; [left | right].
rewrite /cells /= expnS; elim: (2 ^ k)%N => // n IH.
by rewrite mulnSr iotaD !count_cat IH /= oddM /= !eqxx eq_sym !addn0 [in RHS](addnC true).
Qed.

End Rows.

#[export] Hint Extern 0 (normalized (cell_law _)) => apply: cell_normalized : core.
#[export] Hint Extern 0 (normalized (label_law _ _)) => apply: label_normalized : core.
#[export] Hint Extern 0 (normalized (row_law _ _)) => apply: row_normalized : core.
#[export] Hint Extern 0 (normalized (entry_law _)) => apply: entry_normalized : core.
#[export] Hint Extern 0 (nonnegative (cell_law _)) => apply: uniform_nonnegative : core.
#[export] Hint Extern 0 (is_true (uniq (cells _))) => apply: cells_uniq : core.
#[export] Hint Extern 0 (is_true (0 < size (cells _))%N) => apply: has_cells : core.
