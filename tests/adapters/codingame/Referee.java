package com.codingame.game;

import java.util.Properties;
import java.util.Scanner;

/**
 * A stand-in that speaks the CodinGame SDK's protocol. Each seat has a secret card, and scores the number that it
 * prints in each of two rounds. A timeout scores -1 and ends the match.
 */
public class Referee {
    private final Scanner in = new Scanner(System.in);
    private final int league = Integer.getInteger("league.level", 1);
    private String summary = "";

    public void play() throws Exception {
        int lineCount = expect("INIT");
        int seats = Integer.parseInt(in.nextLine());
        Properties parameters = new Properties();
        for (int line = 1; line < lineCount; line++) {
            parameters.load(new java.io.StringReader(in.nextLine()));
        }
        String[] cards = parameters.getProperty("cards", "1 2 3").split(" ");
        if (league >= 2) {
            send("MONITORING");
        }

        int[] scores = new int[seats];
        for (int seat = 0; seat < seats; seat++) {
            ask(seat, 0, "league " + league);
        }
        for (int turn = 0; turn < 2 * seats; turn++) {
            int seat = turn % seats;
            String output = ask(seat, 1, "card " + cards[seat]);
            if (output == null) {
                scores[seat] = -1;
                break;
            }
            if (output.equals("FAIL")) {
                send("FAIL", "java.lang.IllegalStateException: a bug in the referee");
                return;
            }
            scores[seat] += Integer.parseInt(output.split(" ")[0]);
            summary = "\u00a4RED\u00a4$" + seat + " moves, and the cards are " + String.join(" ", cards) + "\u00a7RED\u00a7";
        }

        String[] lines = new String[seats];
        for (int seat = 0; seat < seats; seat++) {
            lines[seat] = seat + " " + scores[seat];
        }
        send("SUMMARY", summary);
        send("SCORES", lines);
    }

    /** Returns the seat's last line of output, or null after a timeout. */
    private String ask(int seat, int lineCount, String input) {
        expect("GET_GAME_INFO");
        send("VIEW", "KEY_FRAME 0", "{}");
        send("SUMMARY", summary);
        send("NEXT_PLAYER_INPUT", input);
        send("NEXT_PLAYER_INFO", "" + seat, "" + lineCount, "700");
        if (in.findInLine("\\[\\[SET_PLAYER_TIMEOUT\\] 0\\]") != null) {
            in.nextLine();
            return null;
        }
        int sent = expect("SET_PLAYER_OUTPUT");
        if (league >= 2) {
            Long.parseLong(in.nextLine());
            sent--;
        }
        if (sent != lineCount) {
            throw new IllegalStateException("got " + sent + " lines");
        }
        return lineCount == 0 ? "" : in.nextLine();
    }

    /** Reads the header of a block, and returns its number of lines. */
    private int expect(String name) {
        String header = in.nextLine();
        if (!header.startsWith("[[" + name + "] ")) {
            throw new IllegalStateException("expected " + name + ", but got " + header);
        }
        return Integer.parseInt(header.replaceAll("\\D", ""));
    }

    private static void send(String name, String... lines) {
        System.out.println("[[" + name + "] " + lines.length + "]");
        for (String line : lines) {
            System.out.println(line);
        }
    }
}
