//! `botbout serve`: serves the live site of a run or a season.

use std::net::IpAddr;
use std::path::PathBuf;

use super::aliases::warn_and_take_masks;
use super::inputs;
use super::output::{self, Exit};
use super::report::SiteOptions;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::report::site::server::{Follower, Pages, SeasonFollower, Server, Serving};
use crate::season::IndexUse;

/// Serve the site of a run or a season, update it as matches finish, and present its finals
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout serve runs/tournament
  botbout serve runs/tournament --listen 0.0.0.0 --port 8080")]
pub struct ServeArgs {
    /// The folder of a run or a season; it is never written to
    dir: PathBuf,
    /// The port, or 0 for any free port
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The IP address to listen on; 0.0.0.0 accepts connections from other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    #[command(flatten)]
    site: SiteOptions,
    /// Print the addresses as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: ServeArgs, registry: Registry) -> Result<Exit> {
    let venue = args.site.launching.venue(registry)?;
    let naming = args.site.naming.naming(&args.dir)?;
    let serving = Serving {
        venue: &venue,
        disclosure: args.site.disclosure(),
        naming: &naming,
        warn: &output::warn,
    };
    let pages: Box<dyn Pages> = match inputs::read_season(&args.dir, IndexUse::ByIndex)? {
        Some(season) => {
            args.site.warn_of_free_text(
                &warn_and_take_masks(naming.of_season(&season)),
                season.has_rulings(),
            );
            Box::new(SeasonFollower::new(season, serving)?)
        }
        None => {
            let (run, facts) = inputs::read_run(&args.dir)?;
            args.site.warn_of_free_text(
                &warn_and_take_masks(naming.of_run(&run)?),
                !facts.rulings.is_empty(),
            );
            Box::new(Follower::new(run, facts, serving, None)?)
        }
    };

    let server = Server::bind((args.listen, args.port).into())?;
    if !args.listen.is_loopback() {
        let cause = "anyone who can reach this machine can read the site, \
                     with results not yet presented";
        output::warn(&Error::input(cause).remedy("leave out --listen to keep it to this machine"));
    }
    let presenter = pages.presenter().map(|path| server.url() + &path);
    if args.json {
        output::json_line(&serde_json::json!({"url": server.url(), "presenter": presenter}))?;
    } else {
        output::say(server.url())?;
        if let Some(url) = presenter {
            output::note(format!("The finals, for a projector: {url}"));
        }
        output::note("Ctrl-C stops the server.");
    }
    server.serve(pages.as_ref());
    Ok(Exit::Done)
}
