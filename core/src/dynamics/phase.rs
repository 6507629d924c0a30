//! The parts of a step that a profile tells apart.

/// One kind of work in a step. Most come round several times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Phase {
    /// Cues and commands.
    Commands,
    /// Clips, the control rig and the muscles' targets.
    Animation,
    /// Each body on its own: moving, gravity, damping and gyroscopic torque.
    Bodies,
    /// Finding contacts and islands.
    Collision,
    /// Each joint's locks, limits and drives.
    Joints,
    /// The direct solve of the trees, and their loads.
    Trees,
    /// Solving contacts, loops, rods and gears.
    Coupling,
    /// From the bodies to the skeleton, the nodes that follow it, and the outputs.
    Pose,
}

impl Phase {
    /// Every phase. A phase's place here is its number, as `phase as usize` gives it.
    pub const ALL: &[Self] = &[
        Self::Commands,
        Self::Animation,
        Self::Bodies,
        Self::Collision,
        Self::Joints,
        Self::Trees,
        Self::Coupling,
        Self::Pose,
    ];

    /// One word, in lower case.
    pub const fn name(self) -> &'static str {
        ["commands", "animation", "bodies", "collision", "joints", "trees", "coupling", "pose"][self as usize]
    }
}
