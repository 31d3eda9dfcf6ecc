//! One man page for all the commands, from their help.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::arguments::Arguments;

const EXIT_STATUS: &str =
    ".SH \"EXIT STATUS\"\n0 when done, 1 when a balance check failed, 2 for bad input, and 3 for any other failure.\n";

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

fn sections(man: &Man, wanted: &[Section]) -> String {
    let mut roff: Vec<u8> = Vec::new();
    wanted.iter().for_each(|section| section(man, &mut roff).expect("writing into memory cannot fail"));
    String::from_utf8_lossy(&roff).into_owned()
}

pub fn roff() -> String {
    let mut megaduel = Arguments::command().disable_help_subcommand(true);
    megaduel.build();
    let opening: [Section; 4] =
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_extra_section];
    let mut roff = sections(&Man::new(megaduel.clone()), &opening).replace(".SH EXTRA", ".SH EXAMPLES\n.nf") + ".fi\n";
    for command in megaduel.get_subcommands() {
        let parts: [Section; 2] = [Man::render_description_section, Man::render_options_section];
        let own = sections(&Man::new(command.clone()), &parts).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        let usage = command.clone().render_usage().to_string();
        roff += &format!(".SH \"MEGADUEL {}\"\n{usage}\n.PP\n{own}", command.get_name().to_uppercase());
    }
    roff + EXIT_STATUS
}
