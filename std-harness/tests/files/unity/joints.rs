//! Each joint moves its owner the way it does in Unity. Expectations are in Unity's own axes.

use super::*;

const STIFF: &str = "{positionSpring: 4000, positionDamper: 100, maximumForce: 3.402823e+38}";
const NO_SLIDE: &str = "m_XMotion: 0; m_YMotion: 0; m_ZMotion: 0";

/// A weightless ball at the origin, with one joint to the world.
fn jointed(kind: &str, fields: &str) -> Loaded {
    prefab(&[object(10, "m_Name: a", "", &[WEIGHTLESS, BALL, (kind, fields)])])
}

/// Checks that the ball ends up turned by `degrees` about Unity's X, which takes Y towards Z.
#[track_caller]
fn assert_turned_about_x(rig: &Loaded, ticks: u32, degrees: f64) {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    assert_at(unity_point(&run(rig, ticks), "a", [0.0, 1.0, 0.0]), [0.0, cosine, sine], 0.02);
}

/// A turn of 60° about X.
const TARGET: &str = "m_TargetRotation: {x: 0.5, y: 0, z: 0, w: 0.8660254}";

#[test]
fn the_owner_goes_to_minus_the_target_position_along_the_joints_axes() {
    let fields = format!(
        "m_Axis: {{x: 0, y: 0, z: 1}}; m_AngularXMotion: 0; m_AngularYMotion: 0; m_AngularZMotion: 0;
         m_TargetPosition: {{x: 1, y: 2, z: 3}}; m_XDrive: {STIFF}; m_YDrive: {STIFF}; m_ZDrive: {STIFF}"
    );
    // The joint's X is Z, its Y is Y, and its Z is −X.
    assert_at(unity_point(&run(&jointed("ConfigurableJoint", &fields), 90), "a", [0.0; 3]), [3.0, -2.0, -1.0], 1e-3);
}

#[test]
fn the_owner_turns_by_the_inverse_of_the_target_unless_the_bodies_are_swapped() {
    for (mode, swap, degrees) in [(0, 0, -60.0), (1, 0, -60.0), (1, 1, 60.0)] {
        let fields = format!(
            "{NO_SLIDE}; {TARGET}; m_RotationDriveMode: {mode}; m_SwapBodies: {swap}; m_AngularXDrive: {STIFF};
             m_SlerpDrive: {STIFF}"
        );
        assert_turned_about_x(&jointed("ConfigurableJoint", &fields), 90, degrees);
    }
}

#[test]
fn twist_limits_have_the_sign_of_the_target() {
    let fields = format!(
        "{NO_SLIDE}; {TARGET}; m_AngularXMotion: 1; m_LowAngularXLimit: {{limit: -10}};
         m_HighAngularXLimit: {{limit: 40}}; m_AngularXDrive: {STIFF}"
    );
    assert_turned_about_x(&jointed("ConfigurableJoint", &fields), 90, -40.0);
}

#[test]
fn a_target_speed_turns_the_owner_forwards_in_x_and_yz_mode_and_backwards_in_slerp_mode() {
    for (mode, radians) in [(0, 1.0_f64), (1, -1.0)] {
        let fields = format!(
            "{NO_SLIDE}; m_TargetAngularVelocity: {{x: 1, y: 0, z: 0}}; m_RotationDriveMode: {mode};
             m_AngularXDrive: {{positionDamper: 1000}}; m_SlerpDrive: {{positionDamper: 1000}}"
        );
        assert_turned_about_x(&jointed("ConfigurableJoint", &fields), 60, radians.to_degrees());
    }
}

#[test]
fn a_hinge_turns_its_owner_forwards_and_reads_as_in_unity() {
    let spring = "m_UseSpring: 1; m_Spring: {spring: 400, damper: 20, targetPosition: 60}";
    assert_turned_about_x(&jointed("HingeJoint", spring), 90, 60.0);
    let limited = jointed("HingeJoint", &format!("{spring}; m_UseLimits: 1; m_Limits: {{min: -10, max: 40}}"));
    assert_turned_about_x(&limited, 90, 40.0);
    assert_near(joint(&run(&limited, 90), "a").twist, 40_f64.to_radians(), 1e-3);
    let motor =
        |force: f64| jointed("HingeJoint", &format!("m_UseMotor: 1; m_Motor: {{targetVelocity: 75, force: {force}}}"));
    assert_turned_about_x(&motor(150.0), 60, 75.0);
    // 0.1 N·m on 0.1 kg·m² for a second.
    assert_turned_about_x(&motor(0.1), 60, 0.5_f64.to_degrees());
}

#[test]
fn a_character_joint_has_the_limits_of_a_configurable_one() {
    let fields = "m_SwingAxis: {x: 0, y: 0, z: 1}; m_LowTwistLimit: {limit: -10}; m_HighTwistLimit: {limit: 70};
        m_Swing1Limit: {limit: 30}; m_Swing2Limit: {limit: 5}; m_SwingLimitSpring: {spring: 9, damper: 0};
        m_EnableProjection: 1; m_BreakForce: 500; m_BreakTorque: Infinity; m_MassScale: 0.5";
    let wanted = "secondary_axis = [0, 0, -1]\ntwist_limit = [\"-70 deg\", \"10 deg\"]\n\
        swing_limit = { y = \"30 deg\", z = \"5 deg\", spring = 9 }\nbreak_force = 500\ninverse_mass_scale_a = 0.5\nprojection";
    assert_has(&jointed("CharacterJoint", fields).to_toml().unwrap(), &[wanted]);
}

#[test]
fn a_spring_joint_hangs_its_weight_past_the_slack() {
    let spring = ("SpringJoint", "m_Spring: 98.1; m_Damper: 10; m_MaxDistance: 0.5");
    let rig = prefab(&[object(10, "m_Name: a", "", &[("Rigidbody", ""), BALL, spring])]);
    assert_at(body(&run(&rig, 240), "a").pose.position, [0.0, -0.6, 0.0], 1e-3);
}

#[test]
fn anchors_are_scaled_and_a_stale_connected_anchor_is_ignored() {
    let hung = |auto: u8| {
        let fields = format!(
            "m_ConnectedBody: {{fileID: 12}}; m_Anchor: {{x: 0, y: 0, z: 0.1}}; m_AutoConfigureConnectedAnchor: {auto};
             m_ConnectedAnchor: {{x: 0, y: 0, z: 0.1}}; m_AngularXMotion: 0; m_AngularYMotion: 0; m_AngularZMotion: 0;
             {NO_SLIDE}"
        );
        let rig = prefab(&[
            object(10, "m_Name: post", "m_LocalScale: {x: 5, y: 5, z: 5}", &[("Rigidbody", "m_IsKinematic: 1")]),
            object(20, "m_Name: a", "m_LocalScale: {x: 2, y: 2, z: 2}", &[WEIGHTLESS, ("ConfigurableJoint", &fields)]),
        ]);
        unity_point(&run(&rig, 300), "a", [0.0; 3])
    };
    assert_at(hung(1), [0.0; 3], 1e-4);
    assert_at(hung(0), [0.0, 0.0, 0.3], 1e-3);
}

#[test]
fn a_fixed_joint_holds_until_it_breaks() {
    let height = |fields| {
        let rig = prefab(&[object(10, "m_Name: a", "", &[("Rigidbody", ""), BALL, ("FixedJoint", fields)])]);
        body(&run(&rig, 60), "a").pose.position.y
    };
    assert_near(height("m_BreakForce: 10"), 0.0, 1e-4);
    assert!(height("m_BreakForce: 9") < -4);
}

#[test]
fn old_drives_and_limits_are_read_in_their_own_layout() {
    let fields = "m_XMotion: 1; m_LinearLimit: {limit: 2, spring: 7, damper: 0, bounciness: 0};
        m_XDrive: {mode: 0, positionSpring: 5}; m_YDrive: {mode: 1, positionSpring: 6}";
    let wanted = "linear_limit = { distance = 2, spring = 7 }\ndrives.y = { spring = 6 }\n";
    assert_has(&jointed("ConfigurableJoint", fields).to_toml().unwrap(), &[wanted]);
}
