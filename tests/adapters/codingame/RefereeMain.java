package com.codingame.gameengine.core;

import com.codingame.game.Referee;

/** Stands in for the SDK's main class. */
public class RefereeMain {
    public static void main(String[] arguments) throws Exception {
        if (!"multi".equals(System.getProperty("game.mode"))) {
            throw new IllegalStateException("no game.mode");
        }
        new Referee().play();
    }
}
