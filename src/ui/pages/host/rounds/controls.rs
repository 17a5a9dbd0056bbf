//! Starting, editing and deleting a round before its start, and extending or ending it afterwards.

use js_sys::Date;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use super::PATH;
use super::form::PlanForm;
use crate::api::rounds::RoundState;
use crate::api::rounds::hosting::{self, RoundPlan, RoundReport};
use crate::api::{Done, RoundId};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::data::write::{RequestStatus, WriteButton, Writer, use_write};
use crate::ui::testid;

const MINUTES_PER_DAY: u32 = 24 * 60;

#[component]
pub(super) fn Controls(report: Memo<RoundReport>, state: Memo<RoundState>) -> impl IntoView {
    let id = StoredValue::new(report.read_untracked().round.id.clone());
    // It outlives the buttons, which change with the state that it brings about.
    let write = use_write();
    let buttons = move || match state.get() {
        RoundState::Scheduled => Some(view! { <BeforeStart id report write /> }.into_any()),
        RoundState::Open => Some(view! { <WhileOpen id report write /> }.into_any()),
        RoundState::Closed => None,
    };
    view! { <div class="row round-controls">{buttons} <RequestStatus write /></div> }
}

#[component]
fn BeforeStart(id: StoredValue<RoundId>, report: Memo<RoundReport>, write: Writer<Done>) -> impl IntoView {
    let (is_editing, is_deleting) = (RwSignal::new(false), RwSignal::new(false));
    let (edit, delete, navigate) = (use_write(), use_write(), use_navigate());
    edit.on_saved(move |Done {}| is_editing.set(false));
    delete.on_saved(move |Done {}| navigate(PATH, Default::default()));
    let send_edit = move |plan: RoundPlan| edit.send(hosting::edit(&id.read_value(), &plan));
    let send_delete = move || delete.send(hosting::delete(&id.read_value()));
    view! {
        <WriteButton write testid=testid::ROUND_START_NOW class="button" on_click=move || write.send(hosting::start(&id.read_value()))>
            "Start now"
        </WriteButton>
        <Button testid=testid::ROUND_EDIT on_click=move || is_editing.set(true)>"Edit"</Button>
        <Button testid=testid::ROUND_DELETE class="button danger" on_click=move || is_deleting.set(true)>"Delete"</Button>
        <Dialog title="Edit the round" open=is_editing on_close=move || is_editing.set(false)>
            <PlanForm plan=plan_of(report.get_untracked()) on_submit=send_edit>
                <RequestStatus write=edit />
                <DialogActions>
                    <WriteButton write=edit testid=testid::ROUND_SAVE>"Save"</WriteButton>
                </DialogActions>
            </PlanForm>
        </Dialog>
        <Dialog title="Delete the round?" open=is_deleting on_close=move || is_deleting.set(false)>
            <p>"It disappears for everyone, including those who are waiting for it."</p>
            <RequestStatus write=delete />
            <DialogActions>
                <WriteButton write=delete testid=testid::ROUND_CONFIRM class="button danger" on_click=send_delete>"Delete"</WriteButton>
            </DialogActions>
        </Dialog>
    }
}

fn plan_of(report: RoundReport) -> RoundPlan {
    RoundPlan {
        title: report.round.title,
        puzzles: report.puzzles,
        starts_at: Some(report.round.starts_at),
        wait_minutes: None,
        ends_at: Some(report.round.ends_at),
        minutes: None,
        hints: report.hints,
        prizes: report.prizes,
        version: Some(report.version),
    }
}

#[component]
fn WhileOpen(id: StoredValue<RoundId>, report: Memo<RoundReport>, write: Writer<Done>) -> impl IntoView {
    let is_ending = RwSignal::new(false);
    // The request names the new end and not the minutes, so that it cannot add them twice.
    let extend_by = move |minutes: u32| {
        let ends_ms = Date::parse(&report.read_untracked().round.ends_at) + f64::from(minutes) * 60_000.0;
        write.send(hosting::extend(&id.read_value(), Date::new(&ends_ms.into()).to_iso_string().into()));
    };
    let end = move || {
        is_ending.set(false);
        write.send(hosting::end(&id.read_value()));
    };
    view! {
        <WriteButton write testid=testid::ROUND_EXTEND class="button" on_click=move || extend_by(5)>"Add 5 minutes"</WriteButton>
        <WriteButton write testid=testid::ROUND_EXTEND_DAY class="button" on_click=move || extend_by(MINUTES_PER_DAY)>"Add a day"</WriteButton>
        <Button testid=testid::ROUND_END class="button danger" on_click=move || is_ending.set(true)>"End now"</Button>
        <Dialog title="End the round now?" open=is_ending on_close=move || is_ending.set(false)>
            <p>"Its standings become final and its prizes are given. It cannot be opened again."</p>
            <DialogActions>
                <Button testid=testid::ROUND_CONFIRM class="button danger" on_click=end>"End the round"</Button>
            </DialogActions>
        </Dialog>
    }
}
