//! What a player has written on a grid, with its undo history.

pub(super) use crate::api::progress::Square;
use crate::puzzle::Cell;

pub(super) struct Moves {
    givens: Vec<Square>,
    now: Vec<Square>,
    past: Vec<Vec<Square>>,
    future: Vec<Vec<Square>>,
    /// What could be redone before the latest move. None, unless that move is on top of `past`.
    ended_future: Option<Vec<Vec<Square>>>,
}

impl Moves {
    pub fn new(givens: Vec<Cell>) -> Self {
        let givens: Vec<_> = givens.into_iter().map(Square::from).collect();
        Self { now: givens.clone(), givens, past: vec![], future: vec![], ended_future: None }
    }

    pub fn squares(&self) -> &[Square] {
        &self.now
    }

    pub fn is_given(&self, cell: usize) -> bool {
        self.givens[cell].digit.is_some()
    }

    pub fn is_untouched(&self) -> bool {
        self.now == self.givens
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Makes one move, however many cells it changes. Givens stay as they are.
    pub fn play(&mut self, change: &dyn Fn(usize, Square) -> Square) {
        let changed = |(cell, &square)| if self.is_given(cell) { square } else { change(cell, square) };
        let next: Vec<_> = self.now.iter().enumerate().map(changed).collect();
        self.ended_future = None;
        if next != self.now {
            self.past.push(std::mem::replace(&mut self.now, next));
            self.ended_future = Some(std::mem::take(&mut self.future));
        }
    }

    /// Replaces the latest move, so that a whole drag is undone at once.
    pub fn amend(&mut self, change: &dyn Fn(usize, Square) -> Square) {
        if let Some(future) = self.ended_future.take() {
            self.undo();
            self.future = future;
        }
        self.play(change);
    }

    /// Shows a saved grid. It is no move, and the moves before it no longer apply.
    pub fn load(&mut self, squares: Vec<Square>) {
        *self = Self { now: squares, ..Self::new(self.givens.iter().map(|given| given.digit).collect()) };
    }

    pub fn undo(&mut self) {
        self.ended_future = None;
        if let Some(earlier) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.now, earlier));
        }
    }

    pub fn redo(&mut self) {
        self.ended_future = None;
        if let Some(later) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.now, later));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::write_cells;

    fn text(moves: &Moves) -> String {
        write_cells(&moves.squares().iter().map(|square| square.digit).collect::<Vec<_>>())
    }

    fn ones_up_to(last: usize) -> impl Fn(usize, Square) -> Square {
        move |cell, square| if cell <= last { Some(1).into() } else { square }
    }

    #[test]
    fn a_move_on_a_given_is_no_move() {
        let mut moves = Moves::new(vec![Some(0), None]);
        moves.play(&ones_up_to(0));
        assert!(moves.is_untouched() && !moves.can_undo());
    }

    #[test]
    fn a_new_move_ends_what_could_be_redone() {
        let mut moves = Moves::new(vec![None; 3]);
        moves.play(&ones_up_to(1));
        moves.undo();
        moves.redo();
        assert_eq!(text(&moves), "11.");
        moves.undo();
        moves.play(&ones_up_to(0));
        assert!(!moves.can_redo());
    }

    #[test]
    fn a_move_that_is_taken_back_leaves_what_could_be_redone() {
        let mut moves = Moves::new(vec![None; 3]);
        moves.play(&ones_up_to(2));
        moves.undo();
        moves.play(&ones_up_to(0));
        moves.amend(&|_, square| square);
        moves.redo();
        assert_eq!(text(&moves), "111");
    }

    #[test]
    fn a_drag_can_shrink_and_is_undone_at_once() {
        let mut moves = Moves::new(vec![None; 4]);
        moves.play(&ones_up_to(0));
        moves.play(&ones_up_to(0));
        moves.amend(&ones_up_to(3));
        moves.amend(&ones_up_to(2));
        assert_eq!(text(&moves), "111.");
        moves.undo();
        assert_eq!(text(&moves), "1...");
    }
}
