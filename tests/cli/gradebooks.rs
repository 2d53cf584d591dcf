//! Filling in Moodle's and Canvas's gradebooks: only where the evidence agrees, however the files
//! were saved.

use crate::common::*;

/// A run of a download with these names, from the strongest bot to the weakest. The marks fall
/// evenly from 10 to 0.
fn course(uploads: &[&str]) -> Place {
    let place = Place::high_card(
        &[],
        "[[stage]]\nformat = 'round-robin'\n[marks]\nrank = 10\n",
    );
    place.edit("cup.toml", "bots = [\"bots/*\"]", "export = 'download'");
    for (at, upload) in uploads.iter().enumerate() {
        place.write(
            &format!("download/{upload}_bot.sh"),
            format!("#!/bin/sh\necho {}\n", 9 - at),
        );
    }
    place.ok("run cup.toml");
    place
}

/// All the cells of a CSV file, row by row.
fn cells(text: &str) -> Vec<String> {
    let delimiter = if text.contains(';') { b';' } else { b',' };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());

    let mut cells = Vec::new();
    for row in reader.into_records() {
        cells.extend(row.unwrap().iter().map(String::from));
    }
    cells
}

/// Fills in a gradebook in which each `@` stands for an empty cell. Returns those cells of the
/// marked copy.
#[track_caller]
fn fill(place: &Place, gradebook: &str, flags: &str) -> (String, Ran) {
    place.write("g.csv", gradebook.replace('@', ""));
    let ran = place
        .shell(&format!(
            "rm -f out.csv; botbout marks runs/cup --into g.csv --to out.csv {flags}"
        ))
        .exits(0);

    let before = cells(gradebook);
    let after = cells(&place.read("out.csv"));
    // The copy has no title.
    let mut grades = Vec::new();
    for (before, after) in before[before.len() - after.len()..].iter().zip(after) {
        if before.contains('@') {
            grades.push(after);
        } else {
            assert_eq!(*before, after);
        }
    }
    (grades.join("|"), ran)
}

const STUDENTS: [&str; 2] = [
    "Ann Ash_11_assignsubmission_file",
    "Bob OBirch_12_assignsubmission_file",
];
const CANVAS: &str = "Student,ID,Section,Bot (8)\n    \
                      Points Possible,,,10.00\n\
                      \"Ash, Ann\",1001,A,@\n\
                      \"Birch, Bob\",1002,A,@\n\
                      \"Cedar, Cy\",1003,A,@\n\
                      \"Dale, Di\",1004,A,@\n";

#[test]
fn a_worksheet_loads_in_any_language_and_order_with_a_title_totals_or_a_cell_of_two_lines() {
    needs!("python3");
    let place = course(&STUDENTS);
    let worksheets = [
        "AI 101, spring\n\
         \n\
         Grade;Full name;Maximum Grade;Comments;Identifier\n\
         @;Ann Ash;10,00;\"good\n\
         work\";Participant 11\n\
         @;Bob O'Birch;10,00;;Participant 12\n\
         0;;20,00;;Total\n",
        "Bestwertung,Login,Name,Bewertung,ID,Geändert (Bewertung)\n\
         10,s1,Ann Ash,@,Teilnehmer/in11,-\n10,s2,Bob O'Birch,@,Teilnehmer/in12,-\n",
        "Identifier,Status,Grade,Maximum Grade,Full name\n\
         Participant 11,Done,@,10,Ann Ash\nParticipant 12,Done,@,10,\"Bob\nO'Birch\"\n",
    ];
    for worksheet in worksheets {
        assert_eq!(fill(&place, worksheet, "").0, "10|0", "{worksheet}");
    }
    let (grades, ran) = fill(&place, &worksheets[1].replace("Ann Ash", "Ann Oak"), "");
    assert_eq!(grades, "|0");
    ran.says(&["Ann Oak (11): the upload with their id has another name, Ann Ash"]);
    let edited = "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ａｎｎ Ash,@,20.00\n\
                  Participant 12,Bob O'Birch,@,#REF!\nParticipant 13,Cy,@,20.00\n";
    assert_eq!(fill(&place, edited, "--scale").0, "20|0|");
    // Another assignment's worksheet has the same names, and other ids.
    assert_eq!(
        fill(&place, &worksheets[1].replace("in1", "in2"), "").0,
        "|"
    );
}

#[test]
fn blind_marking_goes_by_the_id_or_the_group() {
    needs!("python3");
    let worksheet =
        "ID,Tila,Ryhmä,Arvosana,Maksimi\nOsallistuja 11,Ok,B,@,10\nOsallistuja 12,Ok,A,@,10\n";
    let students = course(&[
        "Osallistuja_11_assignsubmission_file",
        "Osallistuja_12_assignsubmission_file",
    ]);
    assert_eq!(fill(&students, worksheet, "").0, "10|0");
    let groups = course(&["A_11_assignsubmission_file", "B_12_assignsubmission_file"]);
    assert_eq!(fill(&groups, worksheet, "").0, "0|10");
}

#[test]
fn a_moodle_groups_id_is_never_taken_for_a_participants() {
    needs!("python3");
    let place = course(&[
        "Red_12_assignsubmission_file",
        "Default group_assignsubmission_file",
        "RD_11_assignsubmission_file",
    ]);
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade\n\
                     Participant 11,Ann Ash,Red,@,10\n\
                     Participant 12,Bob Birch,Default group,@,10\n\
                     Participant 13,Cy Cedar,R/D,@,10\n\
                     Participant 14,Di Dale,Blue,@,10\n";
    assert_eq!(fill(&place, worksheet, "").0, "10|5|0|");
    let (grades, ran) = fill(&place, &worksheet.replace("Blue", "RD"), "");
    assert_eq!(grades, "10|5||");
    ran.says(&["does not tell these groups apart"]);
    let without_groups = "Identifier,Full name,Grade,Maximum Grade\n\
                          Participant 11,Ann Ash,@,10\n\
                          Participant 12,Bob Birch,@,10\n";
    assert_eq!(fill(&place, without_groups, "").0, "|");
    place.write(
        "r.csv",
        "Group ID,Group,Name\n12,Red,Ann Ash\n11,R/D,Bob Birch\n",
    );
    assert_eq!(fill(&place, without_groups, "--roster r.csv").0, "10|0");
}

#[test]
fn a_member_who_has_moved_to_another_group_since_an_old_moodle_download_is_reported() {
    needs!("python3");
    let place = course(&[
        "Red-Ann Ash_11_assignsubmission_file",
        "Blue-Cy Cedar_13_assignsubmission_file",
    ]);
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade\n\
                     Participant 11,Ann Ash,Red,@,10\n\
                     Participant 12,Bob Birch,Red,@,10\n\
                     Participant 13,Cy Cedar,Blue,@,10\n";
    assert_eq!(fill(&place, worksheet, "").0, "10||0");
    let copy =
        "cp download/Red-Ann* 'download/Red-Bob Birch_12_assignsubmission_file_bot.sh'; rm -r runs";
    place.shell(copy).exits(0);
    place.ok("run cup.toml").says(&["Red (2 members)"]);
    assert_eq!(fill(&place, worksheet, "").0, "10|10|0");
    let (grades, ran) = fill(&place, &worksheet.replace("Birch,Red", "Birch,Blue"), "");
    assert_eq!(grades, "10||0");
    ran.says(&["Bob Birch (12): the download has them in Red"]);
    place.ok("feedback runs/cup --to f --moodle");
    let zipped = place
        .shell("python3 -m zipfile -l f/moodle-feedback.zip")
        .exits(0);
    zipped.says(&["Red-Ann Ash_11_", "Red-Bob Birch_12_", "Blue-Cy Cedar_13_"]);
}

#[test]
fn a_canvas_group_needs_a_roster_that_agrees_with_the_download() {
    needs!("python3");
    let place = course(&["nightowls_1001_2001", "hawks_2026_1003_2002"]);
    let (grades, ran) = fill(&place, CANVAS, "");
    assert_eq!(grades, "|||");
    ran.says(&[
        "Ash, Ann (1001): the upload with their id has another name",
        "use a roster",
    ]);
    let roster = "Teams for 2026\n\
                  \n\
                  canvas_user_id,name,notes,group_name\n\
                  1001,Ann Ash,\"late\n\
                  approved\",Night Owls\n\
                  1002,Bob Birch,,Night Owls\n\
                  1003,Cy Cedar,,hawks_2026\n\
                  1004,Di Dale,,hawks_2026\n\
                  Total,,,4\n";
    let with = |roster: &str| {
        place.write("r.csv", roster);
        fill(&place, CANVAS, "--roster r.csv")
    };
    assert_eq!(with(roster).0, "10|10|0|0");
    assert_eq!(
        with(&roster.replace("Cedar,,hawks_2026", "Cedar,,Night Owls")).0,
        "10|10||0"
    );
    let (grades, ran) = with(&roster.replace("Di Dale", "Ed Elm"));
    assert_eq!(grades, "10|10|0|");
    ran.says(&[
        "line 8 of the roster has the `canvas_user_id` of Dale, Di (1004), but another name",
    ]);
    place.write("r.csv", roster.replace("approved\"", "approved"));
    place
        .run("marks runs/cup --roster r.csv")
        .exits(2)
        .says(&["line 4 has a quote that is not closed"]);
}

#[test]
fn an_anonymous_canvas_download_is_marked_only_through_a_roster() {
    needs!("python3");
    let place = course(&["anon_aB3xQ_2001", "LATE_anon_01002_2002"]);
    let (grades, ran) = fill(&place, CANVAS, "");
    assert_eq!(grades, "|||");
    ran.says(&["anon_aB3xQ: no gradebook has its anonymous code"]);
    place.write("r.csv", "team,id\naB3xQ,1004\nanon_01002,1001\n");
    assert_eq!(fill(&place, CANVAS, "--roster r.csv").0, "0|||10");
}

#[test]
fn only_numbers_are_replaced_and_each_is_listed() {
    needs!("python3");
    let place = course(&[
        "ashann_1001_2001",
        "birchbob_1002_2002",
        "cedarcy_1003_2003",
        "daledi_1004_2004",
    ]);
    let with_grades = |grades: [&str; 4]| {
        grades
            .iter()
            .fold(CANVAS.to_owned(), |it, grade| it.replacen('@', grade, 1))
    };
    let gradebook = with_grades(["10.00#", "4.50#", "EX#", "N/A#"]).replace('#', "@");
    let (grades, ran) = fill(&place, &gradebook, "");
    assert_eq!(grades, "10|6.67|EX|N/A");
    let ran = ran.says(&[
        "Birch, Bob (1002): 4.50 becomes 6.67",
        "Cedar, Cy (1003): their grade is `EX`",
        "`N/A`",
    ]);
    assert!(!ran.stderr.contains("Ash, Ann"));
    assert_eq!(
        fill(&place, &CANVAS.replace("10.00", "\"3.000,00\""), "--scale").0,
        "3000|2001|999|0"
    );
    let refused = [
        (
            CANVAS.replace('@', "").replace("10.00", "\"1,000\""),
            "`1,000` could mean 1000 or 1",
        ),
        (with_grades(["A-", "", "", ""]), "scale"),
        (
            "ID,Name,Bewertung,Skala,Geändert (Bewertung)\n\
             Teilnehmer/in11,Ann Ash,,\"1\n\
             2\n\
             3\",-\n"
                .into(),
            "scale (1, 2",
        ),
    ];
    for (gradebook, cause) in refused {
        place.write("g.csv", gradebook);
        place
            .run("marks runs/cup --into g.csv")
            .exits(2)
            .says(&[cause]);
        assert!(!place.path("g-marked.csv").exists());
    }
}
