//! Generates aliases for teams that have not chosen one. Teams know their aliases, so the word
//! lists and the order of random draws must never change.

use crate::chance::Seed;

const ADJECTIVES: &str = "\
    Agile Arctic Azure Bold Bouncy Brave Breezy Brisk Bronze Calm Cheery Clever Cobalt Cosmic \
    Crafty Crimson Curious Dapper Daring Deft Dreamy Eager Electric Fearless Fluffy Frosty \
    Gentle Gleaming Glowing Hasty Humble Indigo Jaunty Jovial Keen Lively Lofty Lunar Magenta \
    Mellow Mighty Modest Nimble Patient Plucky Polar Proud Purple Quick Quiet Rapid Roving \
    Serene Shiny Sleek Snowy Solar Speedy Steady Sturdy Tidy Upbeat Vivid Witty";

const ANIMALS: &str = "\
    Alpaca Antelope Armadillo Axolotl Badger Beetle Bison Bobcat Buffalo Camel Capybara Caribou \
    Cheetah Chipmunk Cobra Condor Coyote Cricket Dingo Dolphin Egret Ferret Flamingo Gazelle \
    Gecko Giraffe Gopher Hedgehog Hornet Iguana Impala Jackal Jaguar Kestrel Koala Lemur Leopard \
    Llama Lobster Lynx Macaw Marmot Meerkat Mongoose Narwhal Ocelot Octopus Osprey Otter Panther \
    Pelican Penguin Platypus Puffin Quokka Raccoon Seahorse Squid Tapir Toucan Turtle Walrus \
    Wombat Zebra";

/// After this many attempts, a number is added to the two words.
const PLAIN_DRAWS: u64 = 20;

/// An endless sequence of aliases for `seed`. A team gets the first one that is free.
pub fn draws(seed: Seed) -> impl Iterator<Item = String> {
    (0..).map(move |attempt| {
        let mut rng = seed.nth(attempt).rng();
        let mut pick = |list: &'static str| {
            let words = Vec::from_iter(list.split(' '));
            words[(rng.next_u64() % words.len() as u64) as usize]
        };
        let adjective = pick(ADJECTIVES);
        let animal = pick(ANIMALS);
        if attempt < PLAIN_DRAWS {
            format!("{adjective} {animal}")
        } else {
            format!("{adjective} {animal} {attempt}")
        }
    })
}
