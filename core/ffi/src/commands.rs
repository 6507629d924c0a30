//! The arguments of every command. The library encodes by this table, and the header and the bindings are written from it.

/// What an argument is, and so how many numbers it takes and how they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// The index of a part, or a constant.
    Id,
    /// The same, or none.
    IdOrNone,
    Flag,
    Instance,
    /// An instance and one of its bodies.
    Body,
    BodyOrNone,
    Fixed,
    /// Given as a fixed-point number, and stored with an exponent.
    Real,
    /// A real, or a negative number for none.
    Cap,
    Vector,
    Reals,
    Rotation,
}

/// A command's name, and its arguments.
pub type Signature = (&'static str, &'static [(&'static str, Sort)]);

macro_rules! signatures {
    ($($name:ident($($argument:ident: $sort:ident),*))*) => {
        &[$((stringify!($name), &[$((stringify!($argument), Sort::$sort)),*])),*]
    };
}

/// In order of kind, from 1.
pub const COMMANDS: &[Signature] = signatures! {
    TargetPosition(joint: Id, position: Vector)
    TargetRotation(joint: Id, rotation: Rotation)
    TargetAngle(joint: Id, angle: Fixed)
    TargetLocalRotation(joint: Id, rotation: Rotation)
    TargetLinearVelocity(joint: Id, velocity: Vector)
    TargetAngularVelocity(joint: Id, velocity: Vector)
    Drive(joint: Id, axis: Id, spring: Real, damper: Real, force_max: Cap, acceleration: Flag)
    LinearLimit(joint: Id, lower: Fixed, upper: Fixed,
        bounciness: Fixed, bounce_threshold: Fixed, contact_distance: Fixed, spring: Real, damper: Real)
    TwistLimit(joint: Id, lower: Fixed, upper: Fixed,
        bounciness: Fixed, bounce_threshold: Fixed, contact_distance: Fixed, spring: Real, damper: Real)
    SwingLimit(joint: Id, lower_y: Fixed, upper_y: Fixed, lower_z: Fixed, upper_z: Fixed,
        bounciness: Fixed, bounce_threshold: Fixed, contact_distance: Fixed, spring: Real, damper: Real)
    Impulse(body: Id, linear: Reals, angular: Reals)
    ImpulseAt(body: Id, impulse: Reals, point: Vector)
    Force(body: Id, force: Reals, torque: Reals)
    Velocity(body: Id, linear: Vector, angular: Vector)
    Teleport(body: Id, position: Vector, rotation: Rotation)
    MoveTo(body: Id, position: Vector, rotation: Rotation)
    Wind(velocity: Vector, density: Fixed)
    Blast(center: Vector, radius: Fixed, impulse: Real)
    Play(layer: Id, clip: Id, time: Fixed, speed: Fixed, weight: Fixed,
        looping: Flag, blend: Id, mask: IdOrNone, root_motion: Flag, fade: Fixed)
    Stop(layer: Id, seconds: Fixed)
    Fade(layer: Id, weight: Fixed, seconds: Fixed)
    Seek(layer: Id, time: Fixed)
    Speed(layer: Id, speed: Fixed)
    PlaceModel(position: Vector, rotation: Rotation)
    Set(parameter: Id, index: Id, value: Fixed)
    AimOutput(output: Id, value: Fixed)
    PlaceControl(control: Id, position: Vector, rotation: Rotation)
    SwitchToIk(node: Id)
    SwitchToFk(node: Id)
    Attach(node: Id, holder: Id)
    Detach(node: Id)
    Trigger(trigger: Id)
    Strength(joint: Id, share: Fixed)
    Select(instance: Instance)
    Spawn(kind: Id, tag: Id, position: Vector, rotation: Rotation)
    Grab(kind: Id, tag: Id, holder: BodyOrNone, held: Body, position: Vector, rotation: Rotation)
    Remove(instance: Instance)
};
