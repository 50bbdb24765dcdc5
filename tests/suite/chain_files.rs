//! Chains as other tools save them: the right chain with its remarks, or a message that names the cause.

use std::io::Read;

use ladderchain::{Budget, Chain, ChainFile, ChainReader, Error, ErrorKind, Fraction, RemarkKind};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::fraction;
use crate::random::config;
use crate::typed::scraps;

fn matrix(text: &str) -> Result<(Vec<String>, Vec<String>), String> {
    let chain = crate::read_chain(text).map_err(|error| error.to_string())?;
    Ok((
        chain.states().to_vec(),
        chain.matrix().unwrap().exact().transpose().iter().map(ToString::to_string).collect(),
    ))
}

#[test]
fn a_matrix_in_many_layouts_gives_one_chain() {
    let chances = ["0", "1/4", "3/4", "0", "1/2", "1/2", "0", "0", "1"].map(String::from).to_vec();
    for (names, text) in [
        ("0 1 2", "0,1/4,3/4\n0,0.5,.5\n0,0,1\n"),
        ("0 1 2", ",25%,75 %\r,5e-1,0.5\r,,1"),
        ("0 1 2", "Transitions, 2024\n\n0;0,25;0,75;\n0;0,5;0,5;\n;;;\n0;0;1;\n"),
        ("0 1 2", "0,\"0,25\",\"0,75\"\n0,\"0,5\",\"0,5\"\n0,0,1\n"),
        ("0 1 2", "0,1,2\n0,1/4,3/4\n0,1/2,1/2\n0,0,1\n"),
        ("0 1 2", ",0,1,2\n0,0,1/4,3/4\n1,0,1/2,1/2\n2,0,0,1\n"),
        ("1 2 3", "state\t1\t2\t3\n1\t\t1/4\t3/4\n2\t\t1/2\t1/2\n3\t\t\t1\n"),
        ("0 1 3+", ",0,1,3+\n0,0,1/4,3/4\n1,0,1/2,1/2\n3+,0,0,1\n"),
        ("V1 V2 V3", ",V1,V2,V3\n1,0,1/4,3/4\n2,0,1/2,1/2\n3,0,0,1\n"),
        ("a b c", "a,b,c\n,1/4,3/4\n,1/2,1/2\n,,1\n"),
        ("a b c", "a,0,1/4,3/4\nb,0,1/2,1/2\nc,0,0,1\n"),
        ("a b c", "\u{feff}My chain;;;\n;A;B;C\na;;0,25;0,75\nb;;0,5;0,5\nc;;;1\n;;;\n"),
        ("a b c", "from/to,c,a,b\na,3/4,0,1/4\nb,1/2,0,1/2\nc,1,0,0\n"),
        ("a b c", ",,a,b,c\n,a,0,1/4,3/4\n,b,0,1/2,1/2\n,c,0,0,1\n"),
        ("a b c", "c,b,a,\n3/4,1/4,0,a\n1/2,1/2,0,b\n1,0,0,c\n"),
        ("a b c", "b,state,a,c\n1/4,a,0,3/4\n1/2,b,0,1/2\n0,c,0,1\n"),
        ("a b c", "a,b,c\na,0,1/4,3/4\nb,0,1/2,1/2\nc,0,0,1\n"),
    ] {
        assert_eq!(
            matrix(text),
            Ok((names.split(' ').map(String::from).collect(), chances.clone())),
            "{text}"
        );
    }
}

#[test]
fn a_first_row_of_zeros_and_ones_is_no_header() {
    let (states, chances) = matrix("0,0,1\n1,0,0\n0,0,1\n").unwrap();
    assert_eq!((states.concat(), chances.concat()), ("012".into(), "001100001".into()));
}

#[test]
fn numbered_names_do_not_outvote_the_separator_of_a_sparse_matrix() {
    let row = |i: usize| format!("S{i},{}1{}\n", ",".repeat(i), ",".repeat(299 - i));
    let text = (0..300).map(|i| format!(",S{i}")).collect::<String>()
        + "\n"
        + &(0..300).map(row).collect::<String>();
    assert_eq!(crate::read_chain(&text).unwrap().absorbing().len(), 300);
}

#[test]
fn a_faulty_matrix_is_refused_with_its_cause() {
    for (text, message) in [
        ("0,1/3,1/3\n0,1,0\n0,0,1\n", "the row of state \"0\" sums to 2/3 (about 0.6667), not 1"),
        ("0.5,0\n0.5,1\n", "the columns do sum to 1"),
        ("0,1\n\n0,l\n", "line 3: `l` is not a number"),
        ("0,1,0\n0,1,0\n", "the matrix is 2 by 3"),
        (",a,b\na,0,1\nc,0,1\n", "line 1: the column `b` has no row"),
        ("a,.5,.5\na,0,1\n", "the state \"a\" is listed twice"),
        ("0,1e-999999999\n0,1\n", "line 1: `1e-999999999` is past the limit"),
        ("0.5,0.5\n0.25,0.75\n0,1\n", "the matrix is 3 by 2"),
        ("no numbers", "found no matrix"),
        (
            ",A,B,C\nA,50,30,20\nB,10,60,30\nC,0,0,100\n",
            "the row of state \"A\" sums to 100, not 1",
        ),
    ] {
        assert!(
            matrix(text).is_err_and(|found| found.contains(message)),
            "{text}: {:?}",
            matrix(text)
        );
    }
}

fn read(name: &str, text: &str, normalize: bool) -> Result<ChainFile, String> {
    let reader = ChainReader::new().normalize(normalize);
    reader.read_from(name, text.as_bytes()).map_err(|error| error.to_string())
}

/// As in `a b: 1/2 1/2, 0 1`.
fn shown(file: &ChainFile) -> String {
    let matrix = file.chain().matrix().unwrap();
    let rows = matrix
        .exact()
        .row_iter()
        .map(|row| row.iter().map(ToString::to_string).collect::<Vec<String>>().join(" "));
    format!("{}: {}", file.chain().states().join(" "), rows.collect::<Vec<String>>().join(", "))
}

fn remarks(file: &ChainFile) -> Vec<String> {
    file.remarks().iter().map(ToString::to_string).collect()
}

#[test]
fn a_text_with_no_file_name_is_recognised_by_its_contents() {
    let texts = [
        "a:\n  a: 0.5\n  b: 0.5\nb:\n  b: 1",
        "# a comment\n---\na: {a: 0.5, b: 0.5}\nb: {b: 1}",
        "- {from: a, to: a, p: 0.5}\n- {from: a, to: b, p: 0.5}",
        "Transition matrix:\n  a b\na 0.5 0.5\nb 0 1",
    ];
    for text in texts {
        assert_eq!(shown(&read("", text, false).unwrap()), "a b: 1/2 1/2, 0 1", "{text}");
    }
    let like_code = read("", "from,to,p\nx=(1),x=(2),1", false).unwrap();
    assert_eq!(shown(&like_code), "x=(1) x=(2): 0 1, 0 1");
}

#[test]
fn rewards_are_read_from_memory() {
    let reader = ChainReader::new().rewards_from("costs", b"state,cost\na,3\nb,0");
    let file = reader.read_from("", "from,to,p\na,a,0.5\na,b,0.5".as_bytes()).unwrap();
    let (name, rewards) = &file.rewards()[0];
    assert_eq!((&name[..], &rewards.total().unwrap().decimal(1).unwrap()[..]), ("cost", "6.0"));
}

const ROWS: &str = "1/4 1/4 1/2, 0 1/2 1/2, 0 0 1";

#[test]
fn each_tools_file_gives_one_chain() {
    for (name, states, text) in [
        ("m.txt", "0 1 2", "2.500000000000000000e-01 2.5e-01 5e-01\n0 0.5 0.5\n0 0 1\n"),
        ("m.txt", "0 1 2", "   2.5000000e-01   2.5000000e-01\t 5.0000000e-01\n 0 .5 .5\n 0 0 1."),
        (
            "m.txt",
            "0 1 2",
            "Run 1 of the funnel model\n# made in March 2024\n0,25 0,25 0,5\n0 0,5 0,5\n0 0 1\nThe end\n",
        ),
        (
            "m.txt",
            "a b c",
            "\"a\" \"b\" \"c\"\n\"a\" 0.25 0.25 0.5\n\"b\" 0 0.5 0.5\n\"c\" 0 0 1\n",
        ),
        (
            "m.txt",
            "a b c",
            "Chances of a move\n     c    b    a\na  0.5 0.25 0.25\nb  0.5  0.5    0\nc    1    0    0\n",
        ),
        ("m.txt", "V1 V2 V3", "V1 V2 V3\n1 0.25 0.25 0.5\n2 0 0.5 0.5\n3 0 0 1\n"),
        ("m.csv", "a b c", "# a,b,c\n0.25,0.25,0.5\n0,0.5,0.5\n0,0,1\n"),
        ("m.csv", "a b c", "to,a,b,c\nfrom,,,\na,0.25,0.25,0.5\nb,0,0.5,0.5\n"),
        ("m.csv", "a b c", ",state,b,a,c\n0,a,0.25,0.25,0.5\n1,b,0.5,0,0.5\n2,c,0,0,1\n"),
        ("m.csv", "a b c", ",to_a,to_b,to_c\nfrom_a,0.25,0.25,0.5\nfrom_b,0,0.5,0.5\n"),
        (
            "m.csv",
            "a b c",
            ",a,b,c,Notes\na,0.25,0.25,0.5,goes to b\nb,0,0.5,0.5,\nc,0,0,1,done\nSource:,survey\n",
        ),
        ("m.csv", "a b c", ",a,b,c,Row total\na,0.25,0.25,0.5,1\nb,0,0.5,0.5,1\nc,0,0,1,1\n"),
        ("m.csv", "a b all", ",a,b,all\na,0.25,0.25,0.5\nb,0,0.5,0.5\nall,0,0,1\n"),
        ("m.csv", "0 1 2", ",0,1,2\n0,0.25,0.25,0.5\n1,0,0.5,0.5\n"),
        ("m.csv", "0 1 done", ",0,1,done\n0,0.25,0.25,0.5\n1,0,0.5,0.5\n"),
        ("m.csv", "2 5 9", ",X2,X5,X9\n2,0.25,0.25,0.5\n5,0,0.5,0.5\n9,0,0,1\n"),
        ("m.csv", "start p end", ",start,p,end\nstart,0.25,0.25,0.5\np,0,0.5,0.5\nend,0,0,1\n"),
        ("m.csv", "start p end", "start,p,end\n0.25,0.25,0.5\n0,0.5,0.5\n0,0,1\n"),
        ("m.csv", "0 1 2", "from,to,p\n0,0.0,0.25\n0,1.0,0.25\n0,2.0,0.5\n1,1.0,0.5\n1,2.0,0.5\n"),
        (
            "m.csv",
            "é Aa aa",
            "from,to,p\né,e\u{301},0.25\né,Aa,0.25\né,aa,0.5\nAa,Aa,0.5\nAa,aa,0.5\naa,aa,1\n",
        ),
        ("m.txt", "0 1 2", "3 3\n0.25 0.25 0.5\n0 0.5 0.5\n0 0 1\n"),
        ("m.csv", "1 2 3", "state,1.0,2.0,3.0\n1,0.25,0.25,0.5\n2,0,0.5,0.5\n3,0,0,1\n"),
        ("m.java", "0 1 2", "double[][] P = {{.25, .25, .5}, {0, .5, .5},\n{0, 0, 1}};"),
        ("m.csv", "a b c", "prev_state,state,p\na,a,0.25\na,b,0.25\na,c,0.5\nb,b,0.5\nb,c,0.5\n"),
        ("m.csv", "a b c", "from,to_a,to_b,to_c\na,0.25,0.25,0.5\nb,0,0.5,0.5\n"),
        ("m.json", "0 1 2", "[[0.25,0.25,0.5],[0,0.5,\"1/2\"],[0,0,1]]"),
        ("-", "0 1 2", "[[0.25 0.25 0.5 ]\n [0.   0.5\n  0.5 ]\n [0.   0.   1.  ]]"),
        (
            "m.py",
            "a b c",
            "import numpy as np\nnames = ['a',\n 'b', 'c']\nP = np.array([\n [1/4, 1/4, 1/2],  # a\n [0, .5, .5],\n [0, 0, 1],\n], dtype=float)",
        ),
        ("m.m", "0 1 2", "% chances\nP = [0.25 0.25 0.5\n 0 0.5 ...\n 0.5; 0, 0, 1];"),
        ("m.wl", "0 1 2", "{{1/4, 1/4, 1/2}, {0, 1/2, 1/2}, {0, 0, 1}}"),
        (
            "m.csv",
            "a b c",
            "Steps;;\n;;\nFrom State;To State;Probability\na;a;0,25\nb;b;50%\na;b;0,25\nb;c;1/2\na;c;0,25\na;c;0,25\n",
        ),
        (
            "m.csv",
            "0 1 2",
            ",p,next,state,count\n0,0.25,0,0,9\n1,0.25,1,0,9\n2,0.5,2,0,9\n3,0.5,1,1,9\n4,0.5,2,1,9\n",
        ),
        ("-", "a b c", "from to  p\na a 0.25\na b 0.25\na c 0.5\nb b 0.5\nb c 0.5\n"),
        ("-", "0 1 2", "3 6\n0 0 0.25 go\n0 2 0.5\n0 1 1/4 go\n1 1 .5\n1 2 5e-1\n2 2 1\n"),
        (
            "m.tra",
            "0 1 2",
            "# Transitions (DTMC)\n3 6\n0 0.25:0 0.25:1 0.5:2\n1 0.5:1 0.5:2\n2 1:2\n",
        ),
        ("-", "0 1 2", "DTMC\n0 0 0.25\n1 1 0.5\n1 2 0.5\n0 1 0.25\n0 2 0.5\n"),
        (
            "-",
            "1 2 3",
            "%%MatrixMarket matrix array real general\n% by columns\n3 3\n.25\n0\n0\n.25\n.5\n0\n.5\n.5\n1\n",
        ),
    ] {
        let utf16: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}{text}\n\n").into(),
            utf16,
        ];
        for bytes in saved {
            let found = ChainReader::new().read_from(name, &bytes[..]).map(|file| shown(&file));
            assert_eq!(
                found.map_err(|error| error.to_string()),
                Ok(format!("{states}: {ROWS}")),
                "{text}"
            );
        }
    }
}

#[test]
fn counts_are_read_only_when_they_are_to_be_normalized() {
    for (name, states, text) in [
        ("m.csv", "0 1 2", "5,5,10\n0,3,3\n0,0,0\n"),
        ("m.csv", "a b c", "Counts, 2024\n,a,b,c\na,25,25,50\nb,,7,7\nc,,,\n"),
        ("m.csv", "a b c", "a,1,1,2\nb,0,4,4\nc,0,0,9\n"),
        ("m.csv", "a b c", "from,a,b,c,All\na,5,5,10,20\nb,0,3,3,6\nAll,5,8,13,26\n"),
        ("m.csv", "1 2 3", ",1,2,3\n1,5,5,10\n2,0,3,3\n3,0,0,0\n"),
        ("m.csv", "0 1 2", "0,1,2\n5,5,10\n0,3,3\n0,0,4\n"),
        ("m.csv", "a b c", "source,target,weight\na,a,1.5\na,b,1.5\na,c,3\nb,b,1\nb,c,1\n"),
        (
            "m.mtx",
            "1 2 3",
            "%%MatrixMarket matrix coordinate integer general\n3 3 5\n1 1 1\n1 2 1\n1 3 2\n2 2 8\n2 3 8\n",
        ),
    ] {
        assert_eq!(
            read(name, text, true).map(|file| shown(&file)),
            Ok(format!("{states}: {ROWS}")),
            "{text}"
        );
        let refusal = read(name, text, false).unwrap_err();
        assert!(refusal.contains(", not 1") || refusal.contains("may hold totals"), "{refusal}");
    }
}

#[test]
fn a_symmetric_matrix_market_file_is_mirrored() {
    let expected = "1 2 3: 0 1/2 1/2, 1 0 0, 1/2 0 1/2";
    let pattern = "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n3 1\n3 3\n";
    let array = "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n1\n0\n0\n1\n";
    for text in [pattern, array] {
        assert_eq!(shown(&read("m.mtx", text, true).unwrap()), expected);
    }
}

#[test]
fn all_that_was_done_to_a_chain_is_told_with_its_lines() {
    let third = "0.3333333333333333";
    let text = format!("Funnel\n,a,b,c,Total\na,{third},{third},{third},1\n\nb,0,0.5,0.5,1\n");
    let file = read("m.csv", &text, false).unwrap();
    assert_eq!(shown(&file), "a b c: 1/3 1/3 1/3, 0 1/2 1/2, 0 0 1");
    assert_eq!(
        remarks(&file),
        [
            "line 1: skipped `Funnel`",
            "line 2: left out the column `Total`, as totals",
            "line 2: treated these states as absorbing, since they have a column but no row: `c`",
            "line 3: divided a row by its sum, which missed 1 by at most 1.0e-16",
        ]
    );
    let kinds: Vec<RemarkKind> = file.remarks().iter().map(|remark| remark.kind()).collect();
    assert_eq!(
        kinds,
        [RemarkKind::Skipped, RemarkKind::Assumed, RemarkKind::Assumed, RemarkKind::Rescaled]
    );

    assert_eq!(
        remarks(&read("m.csv", ",b,c\nc,0,0\na,1,2\nb,3,4\n", true).unwrap()),
        [
            "line 1: treated these states as never entered, since they have a row but no column: `a`",
            "line 2: took a row of zeros for an absorbing state",
            "lines 3, 4: divided 2 rows by their sums; the sum of `b` is the furthest from the others, at 7",
            "the start, `c`, is already absorbing",
        ]
    );
    assert_eq!(remarks(&read("m.csv", ",a,b\na,0.5,0.5\nb,0,1\n", true).unwrap()), [""; 0]);
}

#[test]
fn only_decimals_within_a_millionth_of_a_millionth_are_rescaled() {
    let row = |first: &str| read("m.csv", &format!("{first},1/2\n0,1\n"), false);
    for near in ["0.499999999999", "0.500000000001"] {
        let chance = fraction(near);
        let expected = &chance / (&chance + fraction("1/2"));
        assert_eq!(row(near).unwrap().chain().matrix().unwrap().exact()[(0, 0)], expected);
    }
    for far in ["0.4999999999989999", "0.5000000000010001", "4999999999999/10000000000000"] {
        assert!(row(far).unwrap_err().contains(", not 1"), "{far}");
    }
}

#[test]
fn a_faulty_chain_is_refused_with_its_line_and_cause() {
    let mtx = "%%MatrixMarket matrix coordinate real general\n";
    for (name, text, normalize, message) in [
        (
            "m.csv",
            "0.33,0.33,0.33\n0.5,0.5,0.5\n0,0,1\n",
            false,
            "line 2: the row of state \"1\" sums to 3/2 (1.5), not 1, and is the worst of 2 rows that miss",
        ),
        (
            "m.csv",
            "0.5,0\n0.5,1\n",
            false,
            "line 2: the row of state \"1\" sums to 3/2 (1.5), not 1, and is the worst of 2 rows that miss",
        ),
        ("m.csv", ",a,b\na,1-q,q\nb,0,1\n", true, "line 2: `1-q` is not a number"),
        ("m.csv", "0,l\n0,1\n", true, "line 1: the matrix is 1 by 2"),
        ("m.csv", ",a,b\na,NA,1\nb,0,1\n", true, "line 2: `NA` is not a number"),
        (
            "m.csv",
            ",a,b\na,-1,1\nb,0,0\n",
            true,
            "line 2: the step from \"a\" to \"a\" has the negative chance -1",
        ),
        ("m.csv", ",a,b\na,1,1\nb,0,1\nTotal,1,2\n", true, "line 4: the row `Total` holds totals"),
        (
            "m.csv",
            ",a,b,Summe\na,1,2,3\nb,4,5,9\n",
            true,
            "line 1: `Summe` may hold totals, sizes or costs, which are no state",
        ),
        (
            "m.csv",
            ",a,b,c\na,1,2,3\nb,4,5,1\nSumme,5,7,4\n",
            true,
            "line 1: the column `c` has no row, and the row `Summe`",
        ),
        (
            "m.csv",
            "1,2,3\n4,5,9\n5,7,12\n",
            true,
            "line 1: `2` may hold totals, sizes or costs, which are no state",
        ),
        (
            "m.csv",
            ",a,b,size\na,0.5,0.5,120\nb,0,1,80\n",
            true,
            "line 1: `size` may hold totals, sizes or costs, which are no state",
        ),
        (
            "m.csv",
            ",a,b\na,\"1,200\",300\nb,0,0\n",
            true,
            "line 2: `1,200` could have decimal places or thousands",
        ),
        ("m.csv", ";a;b\na;1.200;300\nb;0;0\n", true, "line 2: `1.200` could have"),
        ("m.csv", ",a,b\na,0.5,0.5,3\nb,0,1\n", true, "line 2: `3` is under no state's name"),
        (
            "m.csv",
            ",a,b,n\na,0.51,0.5,120\nb,0,1,0\n",
            true,
            "line 1: `n` may hold totals, sizes or costs, which are no state",
        ),
        (
            "m.csv",
            "to\\from,a,b\na,1,0\nb,3,1\n",
            true,
            "line 1: the header says that the columns hold the steps out of the states",
        ),
        ("m.csv", "0,1,2\n0.2,0.5,0.3\n0.1,0.6,0.3\n", true, "line 1: the matrix is 2 by 3"),
        (
            "m.csv",
            "x,y,z\na,b,1\na,c,1\n",
            true,
            "found no matrix of chances such as 0.5, 1/2 or 50%, and no header such as `from,to,probability`",
        ),
        ("m.csv", "Var1,Var2,Freq\na,NA,1\n", true, "line 2: `NA` marks a missing value"),
        (
            "m.py",
            "P = [[0.5, 0.5], [0, 1]]\nP[0][1] = 0",
            true,
            "line 2: `P[0][1] = 0` could change the matrix",
        ),
        (
            "m.csv",
            "from,\"from\nwhere\",to,p\n",
            true,
            "found no matrix of chances such as 0.5, 1/2 or 50%, and no header such as `from,to,probability`",
        ),
        (
            "m.json",
            "[[\" \"], [1, 0]]",
            true,
            "line 1: this row needs a cell for each of the 2 states, and has 1",
        ),
        ("m.csv", "5,3,2\n1,1,2\n0,3,3\n0,0,4\n", true, "line 1: the matrix is 4 by 3"),
        (
            "m.csv",
            ",a,b,note\na,0.5,0.5,\"\nb,0,1,\"\n",
            false,
            "line 2: a quotation mark on this line takes in",
        ),
        (
            "m.py",
            "P = np.array([[0.5, 0.5], [0, 1]]).T",
            false,
            "line 1: `.T` may change the data before it",
        ),
        (
            "m.py",
            "P = [[0.5, 0.5], [0, 1]]\nP = P @ P",
            false,
            "line 2: `P = P @ P` could change the matrix",
        ),
        (
            "m.py",
            "v = [1, 0]\nP = [[0.5, 0.5], [0, 1]]",
            false,
            "line 2: this is a second list, after that on line 1",
        ),
        (
            "m.json",
            "[[0.5, 0.5],\n[1],\n[0, 1]]",
            false,
            "line 1: this row needs a cell for each of the 3 states, and has 2",
        ),
        (
            "m.json",
            "[[0.5, 0.5], [0, 1]",
            false,
            "line 1: EOF while parsing a list, in `[[0.5, 0.5], [0, 1]`",
        ),
        (
            "m.json",
            "[[0.5, 0.5, 0], [null, null, null], [0, 0, 1]]",
            false,
            "line 1: expected a single value, not null",
        ),
        ("m.csv", "from,to,count\na,b,1\nTotal,,1\n", true, "line 3: `Total` marks totals"),
        ("m.csv", "from,to,count\na,b,1\nb,A,1\n", true, "line 3: `a` and `A` could be one state"),
        ("m.csv", "from,to,p\na,b,0,5\n", true, "line 2: `5` is under no column's name"),
        ("m.csv", "from,to,p\na,b,\n", true, "line 2: this step has nothing under `p`"),
        (
            "m.csv",
            "state,action,next,p\na,go,b,1\n",
            true,
            "line 1: the column `action` seems to hold actions",
        ),
        (
            "m.csv",
            "from,to,rate\na,b,1\n",
            true,
            "line 1: `rate` may hold the rates of a continuous-time chain, which cannot be read",
        ),
        (
            "m.tra",
            "# Transitions (CTMC)\n2 1\n0 1 1\n",
            true,
            "line 1: this is a continuous-time Markov chain",
        ),
        ("m.tra", "mdp\n0 0 1 1\n", false, "line 1: this is a Markov decision process"),
        ("m.tra", "2 2 2\n0 0 1 1\n1 0 1 1\n", false, "line 1: this is a Markov decision process"),
        ("m.tra", "2 1\n0 1 [0.5,1]\n", false, "line 2: this is an interval Markov chain"),
        ("m.tra", "dtmc\n0 0 1 1\n", false, "line 2: expected a transition"),
        (
            "m.tra",
            "2 3\n0 1 1\n1 1 1\n",
            false,
            "line 1: this line promises 3 transitions, but the file has 2",
        ),
        ("m.tra", "2 1\n0 2 1\n", false, "line 2: state 2 is past the 2 states"),
        (
            "m.tra",
            "9000000 1\n0 1 1\n",
            false,
            "there would be 9000000 states but only 1 transitions",
        ),
        (
            "m.tra",
            "dtmc\n4000000000 0 1\n",
            false,
            "line 2: the number of states would pass the limit",
        ),
        ("m.tra", "", false, "the file is empty"),
        (
            "m.mtx",
            "%%MatrixMarket matrix coordinate complex general\n",
            false,
            "line 1: unknown field for a chain `complex`",
        ),
        ("m.mtx", &format!("{mtx}2 3 0\n"), false, "line 2: the matrix has 2 rows but 3 columns"),
        ("m.mtx", &format!("{mtx}2 2 1\n0 1 1\n"), false, "line 3: rows and columns count from 1"),
        ("m.mtx", &format!("{mtx}2 2 2\n1 2 1\n"), false, "line 2: this line promises 2 entries"),
    ] {
        let found = read(name, text, normalize).map(|file| shown(&file));
        let expected = format!("{name}: {message}");
        assert!(
            found.as_ref().is_err_and(|found| found.starts_with(&expected)),
            "{message} => {found:?}"
        );
    }
}

#[test]
fn an_explicit_chain_starts_where_its_labels_say() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("labels");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("m.tra"), "3 3\n0 1 1\n1 2 1\n2 2 1\n").unwrap();
    let start_under = |labels: &str| {
        std::fs::write(folder.join("m.lab"), labels).unwrap();
        let file =
            ChainReader::new().read(folder.join("m.tra")).map_err(|error| error.to_string())?;
        Ok::<_, String>((file.chain().start().clone(), file.remarks().len()))
    };
    assert_eq!(
        start_under("# Labels\n0=\"deadlock\" 1=\"init\"\n0: 0\n1: 0 1\n"),
        Ok(("1".into(), 0))
    );
    assert_eq!(start_under("#DECLARATION\ndone\ninit\n#END\n1 done init\n"), Ok(("1".into(), 0)));
    assert!(start_under("0=\"init\"\n1: 0\n0: 0\n").unwrap_err().contains("0, 1 are all labelled"));
    assert_eq!(start_under("0=\"Init\" 1=\"init\"\n0: 0\n1: 1\n"), Ok(("1".into(), 0)));
    assert_eq!(start_under("0=\"init\"\n"), Ok(("0".into(), 0)));
    assert!(
        start_under("0=\"init\"\n7: 0\n")
            .unwrap_err()
            .ends_with("m.lab: line 2: the chain has no state 7")
    );
    assert!(
        start_under("0=\"init\"\n1: 4\n").unwrap_err().ends_with("the label `4` is not declared")
    );
    assert!(start_under("#DECLARATION\ninit\n1 init\n").unwrap_err().ends_with("has no `#END`"));
    assert!(start_under("0=\"init\"\n0: 0\n").is_ok());
    assert_eq!(
        ChainReader::new().start("1").read(folder.join("m.tra")).unwrap().chain().start(),
        "1"
    );
}

#[test]
fn a_streamed_file_may_be_larger_than_a_text_but_not_endless() {
    let padding = " ".repeat(200);
    let steps = (0..100_000).map(|state| format!("{state} {} 1{padding}\n", state + 1));
    let text = format!("dtmc\n{}", steps.collect::<String>());
    assert!(text.len() > 16 << 20);
    assert_eq!(read("m.tra", &text, false).unwrap().chain().absorbing(), ["100000"]);

    for (name, head, message) in [
        ("m.tra", "dtmc\n", "m.tra: a line is past the limit of 16 MiB"),
        ("m.csv", "from,to,p\n", "m.csv: a line is past the limit of 16 MiB"),
        ("m.csv", "0,1\n", "m.csv: a line is past the limit of 16 MiB"),
    ] {
        let endless = head.as_bytes().chain(std::io::repeat(b' '));
        assert_eq!(ChainReader::new().read_from(name, endless).unwrap_err().to_string(), message);
    }
}

#[test]
fn weights_are_divided_by_their_sums_and_chances_are_not() {
    let edges = [('a', 'a', 2), ('a', 'b', 5), ('a', 'b', 1), ('b', 'a', 0)];
    let counts = ladderchain::nalgebra::DMatrix::from_row_slice(2, 2, &[2, 6, 0, 0]);
    let by_matrix = Chain::from_weighted_matrix(['a', 'b'], &counts).unwrap();
    for chain in [Chain::from_weighted_edges('a', edges).unwrap(), by_matrix] {
        assert_eq!(
            (chain.absorbing(), chain.length().mean().exactly()),
            (vec!['b'], Ok(fraction("4/3")))
        );
    }
    let strict = Chain::from_matrix(['a', 'b'], &counts.map(Fraction::from));
    assert!(matches!(strict, Err(Error::RowSum { .. })));
    let negative = Chain::from_weighted_edges('a', [('a', 'b', -1)]);
    assert!(matches!(negative, Err(Error::NegativeChance { .. })));
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_file_is_refused_or_gives_rows_that_sum_to_one(text in scraps(), normalize: bool) {
        let heads = [("m.csv", ""), ("m.txt", ""), ("m.json", "[["), ("m.tra", "dtmc\n"), ("m.csv", "from,to,p\n"), ("m.R", "P <- matrix(c("), ("m.py", "P = {"), ("m.yaml", "matrix: "), ("m.drn", "@type: DTMC\n@nr_states\n1\n@model\nstate 0 ")];
        for (name, head) in heads {
            let Ok(file) = read(name, &format!("{head}{text}"), normalize) else { continue };
            for row in file.chain().matrix()?.exact().row_iter() {
                prop_assert_eq!(row.iter().sum::<Fraction>(), fraction("1"));
            }
        }
    }
}

/// The shuffled lines `(from, to, probability)` of a table in which many states have the same probabilities. A state
/// may name one successor several times.
fn lines_with_repeated_rows() -> impl Strategy<Value = Vec<(usize, usize, &'static str)>> {
    const STATES: usize = 12;
    const ROWS: [&[&str]; 6] = [
        &["1"],
        &["0.5", "0.5"],
        &["0.25", "0.75"],
        &["0", "0.25", "0.75"],
        &["0.25", "0.25", "0.5"],
        &["1/3", "1/6", "0.5"],
    ];
    let row = (prop::sample::select(&ROWS[..]), prop::array::uniform3(0..STATES));
    let lines = prop::collection::vec(row, STATES).prop_map(|rows| {
        let mut lines = Vec::new();
        for (from, (probabilities, successors)) in rows.into_iter().enumerate() {
            for (&probability, to) in probabilities.iter().zip(successors) {
                lines.push((from, to, probability));
            }
        }
        lines
    });
    lines.prop_shuffle()
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_shuffled_table_with_repeated_rows_gives_the_sums_of_its_lines(lines in lines_with_repeated_rows()) {
        let mut text = String::from("from,to,probability\n");
        for (from, to, probability) in &lines {
            text += &format!("s{from},s{to},{probability}\n");
        }
        let chain = crate::read_chain(&text)?;
        let position = |state: usize| chain.states().iter().position(|name| *name == format!("s{state}"));

        let size = chain.states().len();
        let mut expected = nalgebra::DMatrix::from_element(size, size, fraction("0"));
        for &(from, to, probability) in &lines {
            expected[(position(from).unwrap(), position(to).unwrap())] += fraction(probability);
        }
        let matrix = chain.matrix()?;
        prop_assert_eq!(matrix.exact(), &expected);
    }
}

#[test]
fn a_column_of_no_known_name_is_the_weight_only_if_it_is_named() {
    let text = "From,To,Customers\nTrial,Trial,20\nTrial,Paid,80\n";
    let reader = ChainReader::new().normalize(true);
    assert!(
        reader.read_from("m.csv", text.as_bytes()).unwrap_err().to_string().ends_with("`weight`")
    );
    let file = reader.weight("customers").read_from("m.csv", text.as_bytes()).unwrap();
    assert_eq!(file.chain().length().mean().unwrap().to_string(), "5/4");
}

#[test]
fn a_transposed_matrix_is_read_only_by_columns() {
    let text = "0.25,0,0\n0.25,0.5,0\n0.5,0.5,1\n";
    for normalize in [false, true] {
        assert!(read("m.csv", text, normalize).unwrap_err().ends_with("`by_columns`"));
    }
    let file = ChainReader::new().by_columns(true).read_from("m.csv", text.as_bytes()).unwrap();
    assert_eq!(shown(&file), format!("0 1 2: {ROWS}"));
}

#[test]
fn a_miss_is_not_forgiven_if_it_dwarfs_the_way_out() {
    let refusal = read("m.csv", "0.999999999999,1e-15\n0,1\n", false).unwrap_err();
    assert!(refusal.contains("mend the row"), "{refusal}");
}

#[test]
fn a_chain_travels_through_serde_and_reads_as_a_file() {
    let chain = crate::read_chain(",a,b,c\na,1/4,1/4,1/2\nb,0,1/2,1/2\n")
        .unwrap()
        .starting_at("b")
        .unwrap();
    let json = serde_json::to_string(&chain).unwrap();
    let file = read("m.json", &json, false).unwrap();
    for back in [&serde_json::from_str::<Chain<String>>(&json).unwrap(), file.chain()] {
        assert_eq!(back.start(), "b");
        assert_eq!(back.matrix().unwrap().exact(), chain.matrix().unwrap().exact());
    }
    assert!(serde_json::from_str::<Chain<String>>(&json.replace("1/4", "1/5")).is_err());
}

#[test]
fn a_target_may_have_a_comma_or_a_sign_in_its_name() {
    let text = "from;to;p\n0;(0,1);1/2\n0;-1;1/4\n0;x;1/4\n";
    let file = ChainReader::new().to(["(0,1),-1"]).read_from("m.csv", text.as_bytes()).unwrap();
    assert_eq!(file.chain().absorbing(), ["(0,1)", "-1"]);
}

#[test]
fn rewards_and_polynomials_count_against_the_memory_limit() {
    const STATES: usize = 20_000;
    let table = |stay: &str, go: &str| {
        let rows = (0..STATES)
            .map(|state| format!("{state},{state},{stay}\n{state},{},{go}\n", state + 1));
        format!("from,to,probability\n{}", rows.collect::<String>())
    };
    let costs: String = (0..STATES).map(|state| format!("{state},1\n")).collect();
    let reader =
        ChainReader::new().formulas(true).with_budget(&Budget::new().with_memory_limit(9_000_000));
    let failure = |reader: &ChainReader, text: String| {
        reader.read_from("", text.as_bytes()).err().map(|error| error.kind())
    };
    assert_eq!(failure(&reader, table("1/2", "1/2")), None);
    assert_eq!(failure(&reader, table("p", "1-p")), Some(ErrorKind::TooCostly));
    let reader = reader.rewards_from("costs", format!("state,cost\n{costs}").as_bytes());
    assert_eq!(failure(&reader, table("1/2", "1/2")), Some(ErrorKind::TooCostly));
}
