//! An invitation as a QR code.

use leptos::prelude::*;

use crate::api::host::QrCode;

/// The white modules that a scanner needs on each side.
const QUIET_ZONE: usize = 4;

/// The code with its white margin. Its size is up to the stylesheet.
#[component]
pub fn QrImage(#[prop(into)] code: Signal<QrCode>, testid: &'static str) -> impl IntoView {
    let view_box = move || {
        let side = code.read().size + 2 * QUIET_ZONE;
        format!("-{QUIET_ZONE} -{QUIET_ZONE} {side} {side}")
    };
    view! {
        <svg class="qr-code" viewBox=view_box role="img" aria-label="The link as a QR code" data-testid=testid>
            <path d=move || code.read().path.clone() />
        </svg>
    }
}
