//! `vxcook web --serve`, with or without `--watch`.

use std::time::Duration;

use vxcook_cook::Changes;
use vxcook_model::Digest;

use super::server::Server;
use super::site::Site;
use super::{Args, Plan};
use crate::commands::cook::preview::errors_in_brief;
use crate::progress::{self, Progress};
use crate::report::{self, say};

const STOP_CHECK: Duration = Duration::from_millis(50);

/// Serves until Ctrl-C.
pub(super) fn run(mut plan: Plan<'_>, args: &Args) -> anyhow::Result<()> {
    progress::catch_interrupts();
    if args.watch || args.poll.is_some() {
        return watch(plan, args);
    }
    let server = Server::start(args.port, plan.cook_once()?)?;
    say(format_args!("serving {} until Ctrl-C", server.address()));
    while !progress::interrupted() {
        std::thread::sleep(STOP_CHECK);
    }
    Ok(())
}

fn watch(mut plan: Plan<'_>, args: &Args) -> anyhow::Result<()> {
    let polling = |ms| Changes::Polling(Duration::from_millis(ms));
    let changes = args.poll.map_or(Changes::Events, polling);
    let mut site = plan.sources.site(None)?;
    let server = Server::start(args.port, live(&site, None))?;
    say(format_args!("serving {} until Ctrl-C", server.address()));
    plan.context.warn_of_publishers_content(&plan.out);
    let progress = Progress::new();
    vxcook_cook::watch(&mut plan.cooker, changes, &progress, |outcome| {
        progress.clear();
        let cooked = outcome.as_ref().map(|it| plan.sources.site(Some(it)));
        let errors = match cooked {
            Ok(Ok(new)) => {
                site = new;
                None
            }
            Ok(Err(error)) => {
                report::error(&error);
                Some(format!("error: {error:#}"))
            }
            Err(failure) => Some(errors_in_brief(failure)),
        };
        server.publish(live(&site, errors.as_deref()));
        // The page does not wait for this. Trouble such as a full disk may be over by the next save.
        if errors.is_none() {
            site.write(&plan.out)
                .unwrap_or_else(|it| report::error(&it));
        }
        plan.printer.while_watching(outcome);
    });
    Ok(())
}

/// The site as a page that follows the cooks gets it. The folder never says so, and can be published.
fn live(site: &Site, errors: Option<&str>) -> Site {
    let mut site = site.clone();
    site.manifest["errors"] = errors.into();
    // A digest and not a count, so that a page also follows a server that has been restarted.
    let revision = Digest::of_bytes(site.manifest.to_string().as_bytes());
    site.manifest["revision"] = revision.to_string().into();
    site
}
