//! `botbout serve`.

use std::net::IpAddr;
use std::path::PathBuf;

use super::options;
use super::output::{self, Exit};
use super::report::SiteOptions;
use crate::error::{Error, Result};
use crate::games::Registry;
use crate::report::site::server::{Follower, Server};

/// Serve a run's site, follow the run as it is played, and present its finals
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  botbout serve runs/tournament
  botbout serve runs/tournament --listen 0.0.0.0 --port 8080")]
pub struct Args {
    /// The run folder, which is only read
    dir: PathBuf,
    /// The port, or 0 for any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The IP address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: IpAddr,
    #[command(flatten)]
    site: SiteOptions,
    /// Print the addresses as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, registry: Registry) -> Result<Exit> {
    let (run, facts) = options::read_run(&args.dir)?;
    let venue = args.site.launching.venue(registry)?;
    let loaded = run.load_game(&venue)?;
    let follower = Follower::new(&run, facts, loaded.game.as_ref(), args.site.disclosure(), &output::warn);
    let server = Server::bind((args.listen, args.port).into())?;
    if !args.listen.is_loopback() {
        output::warn(
            &Error::input("anyone who can reach this machine can read the site, with results not yet presented")
                .remedy("leave out --listen to keep it to this machine"),
        );
    }
    let presenter = server.presenter_url(&follower);
    if args.json {
        output::json_line(&serde_json::json!({"url": server.url(), "presenter": presenter}))?;
    } else {
        output::say(server.url())?;
        let finals = presenter.map(|url| format!("The finals, for a projector: {url}\n"));
        output::note(format!("{}Ctrl-C stops the server.", finals.unwrap_or_default()));
    }
    server.serve(&follower);
    Ok(Exit::Done)
}
