//! Telling the parts of a body from the names of bones and from how they hang together.
//!
//! A name is cut into words, so `mixamorig:LeftForeArm`, `Bip01 L Forearm`, `DEF-forearm.L` and `lowerarm_l` all come to
//! a side and a stem. The trunk goes by its place in the hierarchy, since no two tools count its bones alike.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Map, Part, Role, Side, TRUNK};
use crate::Model;

/// Words that say nothing of the part.
const FILLERS: &[&str] = &["joint", "jnt", "bone", "bind", "def", "base", "bend"];
/// Words of handles, twist bones and end markers.
const MARKS: &[&str] =
    &["ik", "fk", "mch", "vis", "ctrl", "ctl", "twist", "roll", "end", "nub", "pole", "target", "metacarpal", "carpal"];
const FINGER_STEMS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["little", "pinky"]];

/// Where each word is. Words end at punctuation, at digits and before capitals.
fn words(name: &str) -> Vec<Range<usize>> {
    let (letters, mut words): (Vec<_>, Vec<Range<usize>>) = (name.char_indices().collect(), Vec::new());
    for (index, &(at, letter)) in letters.iter().enumerate().filter(|entry| entry.1.1.is_alphanumeric()) {
        let (before, next) = (letters[index.saturating_sub(1)].1, letters.get(index + 1).map_or(' ', |next| next.1));
        let is_new = before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || next.is_lowercase());
        match words.last_mut().filter(|word| word.end == at && !is_new) {
            Some(word) => word.end += letter.len_utf8(),
            None => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}

/// The name with left and right exchanged, if it has either.
pub fn other_side(name: &str) -> Option<String> {
    const PAIRS: [[&str; 2]; 5] = [["l", "r"], ["L", "R"], ["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];
    words(name).into_iter().rev().find_map(|at| {
        let pair = PAIRS.iter().find(|pair| pair.contains(&&name[at.clone()]))?;
        Some([&name[..at.start], pair[usize::from(pair[0] == &name[at.clone()])], &name[at.end..]].concat())
    })
}

pub(super) fn side_of(name: &str) -> Side {
    Name::new(name, b'0').side
}

struct Name {
    side: Side,
    /// Empty for a bone that is no part of the body.
    words: Vec<String>,
}

impl Name {
    /// `thumb` is the digit of the thumb, where fingers go by number.
    fn new(whole: &str, thumb: u8) -> Self {
        let own = whole.rsplit([':', '|']).next().unwrap_or(whole);
        let mut name = Self { side: Side::Middle, words: Vec::new() };
        // Some tools run the side into the stem, as in `Lefthand`.
        let split = |word: String| {
            let side = ["left", "right"].into_iter().find(|side| word.starts_with(side)).unwrap_or_default();
            [side.to_owned(), word[side.len()..].to_owned()].into_iter().filter(|word| !word.is_empty())
        };
        for word in words(own).into_iter().map(|at| own[at].to_lowercase()).flat_map(split) {
            match word.as_str() {
                "l" | "left" => name.side = Side::Left,
                "r" | "right" => name.side = Side::Right,
                word if MARKS.contains(&word) => return Self { words: Vec::new(), ..name },
                word if FILLERS.contains(&word) => {}
                // Biped numbers its fingers from the thumb: `Finger0`, `Finger01`, `Finger02`, `Finger1`.
                digits if name.words.last().is_some_and(|last| last == "finger") && digits.len() <= 2 => {
                    let finger = digits
                        .bytes()
                        .next()
                        .and_then(|digit| FINGER_STEMS.get(usize::from(digit.wrapping_sub(thumb))));
                    name.words.extend(finger.map(|stems| stems[0].to_owned()));
                }
                word if word.starts_with(char::is_numeric) => {}
                _ => name.words.push(word),
            }
        }
        name
    }

    /// How many words come before one of `stems`, if the name ends in one.
    fn prefix(&self, stems: &[&str]) -> Option<usize> {
        (0..self.words.len()).find(|&start| stems.contains(&self.words[start..].concat().as_str()))
    }
}

struct Search<'a> {
    model: &'a Model,
    names: Vec<Name>,
    skinned: BTreeSet<usize>,
    map: &'a mut Map,
}

/// Fills in the roles that `map` lacks.
pub(super) fn recognise(model: &Model, map: &mut Map) {
    let thumb = if model.bones.iter().any(|bone| bone.name.to_lowercase().contains("finger0")) { b'0' } else { b'1' };
    let names = model.bones.iter().map(|bone| Name::new(&bone.name, thumb)).collect();
    let mut search = Search { model, names, skinned: model.weighted_bones(), map };
    Side::BOTH.into_iter().for_each(|side| _ = (search.arm(side), search.leg(side)));
    search.trunk();
}

impl Search<'_> {
    fn is_below(&self, bone: usize, above: usize) -> bool {
        self.model.lineage(bone).skip(1).any(|own| own == above)
    }

    /// Gives `role` to the best free bone that `fits`: one that skins, that holds no mesh, with the plainest name, nearest to the root.
    fn take(&mut self, role: Role, stems: &[&str], fits: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        if let Some(bone) = self.map.get(role) {
            return Some(bone);
        }
        let named = self.names.iter().enumerate().filter(|(_, name)| name.side == role.0);
        let named = named.filter_map(|(bone, name)| Some((bone, name.prefix(stems)?)));
        let free = named.filter(|&(bone, _)| self.map.0.values().all(|&taken| taken != bone) && fits(self, bone));
        let rank = |&(bone, prefix): &(usize, usize)| {
            let holds_mesh = self.model.meshes.iter().any(|mesh| mesh.bone == bone);
            (!self.skinned.contains(&bone), holds_mesh, prefix, self.model.lineage(bone).count())
        };
        let bone = free.min_by_key(rank)?.0;
        self.map.0.insert(role, bone);
        Some(bone)
    }

    fn take_below(&mut self, role: Role, stems: &[&str], above: usize) -> Option<usize> {
        self.take(role, stems, |search, bone| search.is_below(bone, above))
    }

    /// Whether a bone somewhere below `above` has one of `stems`.
    fn leads_to(&self, above: usize, stems: &[&str]) -> bool {
        (0..self.names.len()).any(|bone| self.names[bone].prefix(stems).is_some() && self.is_below(bone, above))
    }

    fn arm(&mut self, side: Side) -> Option<()> {
        const LOWER: &[&str] = &["forearm", "lowerarm", "loarm", "elbow"];
        let (role, fits) = (Role(side, Part::UpperArm), |search: &Self, bone| search.leads_to(bone, LOWER));
        let upper = self.take(role, &["upperarm", "uparm", "arm", "shldr"], fits);
        let upper = upper.or_else(|| self.take(role, &["shoulder"], fits))?;
        self.take(Role(side, Part::Shoulder), &["shoulder", "clavicle", "collar"], |search, bone| {
            search.is_below(upper, bone)
        });
        let lower = self.take_below(Role(side, Part::LowerArm), LOWER, upper)?;
        let hand = self.take_below(Role(side, Part::Hand), &["hand", "wrist", "palm"], lower)?;
        for (finger, stems) in FINGER_STEMS.into_iter().enumerate() {
            (0..3)
                .try_fold(hand, |above, joint| self.take_below(Role(side, Part::Finger(finger, joint)), stems, above));
        }
        Some(())
    }

    fn leg(&mut self, side: Side) -> Option<()> {
        const LOWER: &[&str] = &["lowerleg", "loleg", "calf", "shin", "knee"];
        let role = Role(side, Part::UpperLeg);
        let upper = self.take(role, &["upperleg", "upleg", "thigh"], |_, _| true);
        let upper = upper.or_else(|| self.take(role, &["leg", "hip"], |search, bone| search.leads_to(bone, LOWER)))?;
        let role = Role(side, Part::LowerLeg);
        let lower = self.take_below(role, LOWER, upper).or_else(|| self.take_below(role, &["leg"], upper))?;
        let role = Role(side, Part::Foot);
        let foot = self.take_below(role, &["ankle"], lower).or_else(|| self.take_below(role, &["foot"], lower));
        // One that hangs from an IK control is told from that control by its skin.
        let foot =
            foot.or_else(|| self.take(role, &["foot", "ankle"], |search, bone| search.skinned.contains(&bone)))?;
        self.take_below(Role(side, Part::Toes), &["toe", "toes", "ball", "foot"], foot).map(drop)
    }

    /// The lowest bone that both sides' `part` hang from.
    fn fork(&self, part: Part) -> Option<usize> {
        let (left, right) = (self.map.get(Role(Side::Left, part))?, self.map.get(Role(Side::Right, part))?);
        self.model.lineage(left).find(|&bone| self.is_below(right, bone))
    }

    fn trunk(&mut self) -> Option<()> {
        let (middle, head) = (|part| Role(Side::Middle, part), self.take(Role::HEAD, &["head"], |_, _| true));
        let (crotch, collar) = (self.fork(Part::UpperLeg)?, self.fork(Part::UpperArm)?);
        // Rigify's head is only the last bone of its spine.
        let is_last = |search: &Self, bone| search.is_below(bone, collar) && !search.leads_to(bone, &["spine"]);
        let head = head.or_else(|| self.take(Role::HEAD, &["spine"], is_last));
        let top = head.unwrap_or(collar);
        let carries_all =
            |search: &Self, bone| (bone == crotch || search.is_below(crotch, bone)) && search.is_below(top, bone);
        let hips = self.take(Role::HIPS, &["hips", "hip", "pelvis"], carries_all);
        let hips = hips.or_else(|| self.model.lineage(crotch).find(|&bone| carries_all(self, bone)))?;
        self.map.0.insert(Role::HIPS, hips);
        let neck = head.and_then(|head| {
            let leads_to_head = |search: &Self, bone| search.is_below(head, bone);
            let by_name = self.take(middle(Part::Neck), &["neck"], leads_to_head);
            let is_neck = |search: &Self, bone| leads_to_head(search, bone) && search.is_below(bone, collar);
            by_name.or_else(|| self.take(middle(Part::Neck), &["spine"], is_neck))
        });
        if TRUNK.iter().all(|&part| self.map.get(middle(part)).is_none()) {
            let line = self.model.lineage(neck.unwrap_or(top)).take_while(|&bone| bone != hips && bone != crotch);
            let mut chain: Vec<usize> = line.filter(|bone| self.map.0.values().all(|taken| taken != bone)).collect();
            chain.reverse();
            if chain.len() > 3 {
                chain = vec![chain[0], chain[chain.len() / 2], chain[chain.len() - 1]];
            }
            self.map.0.extend(TRUNK.map(middle).into_iter().zip(chain));
        }
        Some(())
    }
}
