//! Holding a view back until the page's reads have answered.

use leptos::prelude::*;

/// Shows `fallback` until the reads that `children` use have answered for the first time.
///
/// It is a `Transition`. On the server, that would build its children twice and walk them three times, to find out
/// what they read. So there it waits for every read of the page, and then builds them once.
#[component]
pub fn WhenRead(
    /// What stands in the children's place meanwhile.
    #[prop(optional, into)]
    fallback: ViewFnOnce,
    /// The view that uses reads.
    children: Children,
) -> impl IntoView {
    #[cfg(feature = "ssr")]
    let children = move || {
        Suspend::new(async move {
            server::PageReads::answered().await;
            Unsuspend::new(children)
        })
    };
    view! { <Transition fallback>{children()}</Transition> }.into_any()
}

#[cfg(feature = "ssr")]
pub(in crate::ui) mod server {
    use leptos::prelude::*;

    use crate::ui::data::read::text::AnswerResource;

    /// As a context: the reads that the page has started.
    #[derive(Clone, Copy, Default)]
    pub struct PageReads(StoredValue<Vec<AnswerResource>>);

    impl PageReads {
        pub(in crate::ui::data::read) fn add(read: AnswerResource) {
            expect_context::<Self>().0.write_value().push(read);
        }

        pub(super) async fn answered() {
            for read in expect_context::<Self>().0.get_value() {
                read.ready().await;
            }
        }
    }
}
